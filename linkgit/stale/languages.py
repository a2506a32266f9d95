"""The languages whose symbols can be anchored, as the kinds of syntax node that define a name in each."""

import posixpath
from typing import NamedTuple


class Language(NamedTuple):
    grammar: str
    suffixes: str
    scopes: str  # Definitions whose members are definitions too.
    members: str  # Definitions whose insides are local.
    extensions: str = ""  # Nodes that add members to a type without defining it.


_JAVASCRIPT = (
    "function_declaration generator_function_declaration method_definition variable_declarator field_definition pair"
)
_TYPESCRIPT_SCOPES = (
    "class_declaration abstract_class_declaration interface_declaration enum_declaration internal_module"
)
_TYPESCRIPT = (
    f"{_JAVASCRIPT} public_field_definition type_alias_declaration function_signature method_signature "
    "abstract_method_signature property_signature enum_assignment"
)
_C_SCOPES = "struct_specifier union_specifier enum_specifier"
_C = "function_definition declaration field_declaration type_definition enumerator preproc_def preproc_function_def"
_JAVA_SCOPES = "class_declaration interface_declaration enum_declaration record_declaration"

LANGUAGES = (
    Language("python", ".py .pyi", "class_definition", "function_definition assignment type_alias_statement"),
    Language("javascript", ".js .jsx .mjs .cjs", "class_declaration", f"{_JAVASCRIPT} assignment_expression"),
    Language("typescript", ".ts .mts .cts", _TYPESCRIPT_SCOPES, _TYPESCRIPT),
    Language("tsx", ".tsx", _TYPESCRIPT_SCOPES, _TYPESCRIPT),
    Language(
        "go",
        ".go",
        "type_spec",
        "function_declaration method_declaration const_spec var_spec type_alias field_declaration method_elem",
    ),
    Language(
        "rust",
        ".rs",
        "struct_item enum_item union_item trait_item mod_item",
        "function_item function_signature_item const_item static_item type_item macro_definition enum_variant "
        "field_declaration",
        "impl_item",
    ),
    Language(
        "java",
        ".java",
        f"{_JAVA_SCOPES} annotation_type_declaration",
        "method_declaration constructor_declaration variable_declarator enum_constant",
    ),
    Language("c", ".c", _C_SCOPES, _C),
    Language("cpp", ".h .cc .cpp .cxx .hh .hpp .hxx", f"{_C_SCOPES} class_specifier", f"{_C} alias_declaration"),
    Language(
        "csharp",
        ".cs",
        f"{_JAVA_SCOPES} struct_declaration",
        "method_declaration constructor_declaration property_declaration variable_declarator enum_member_declaration "
        "delegate_declaration",
    ),
    Language("ruby", ".rb .rake", "class module", "method singleton_method assignment"),
    Language(
        "php",
        ".php",
        "class_declaration interface_declaration trait_declaration enum_declaration",
        "function_definition method_declaration const_element property_element enum_case",
    ),
    Language(
        "kotlin",
        ".kt .kts",
        "class_declaration object_declaration",
        "function_declaration property_declaration type_alias enum_entry",
    ),
    Language(
        "swift",
        ".swift",
        "class_declaration protocol_declaration",
        "function_declaration protocol_function_declaration property_declaration typealias_declaration enum_entry",
    ),
    Language("bash", ".sh .bash", "", "function_definition variable_assignment"),
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())
