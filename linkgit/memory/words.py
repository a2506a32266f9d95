"""Text as search terms. Recall, conditions and the write gate all compare words this way."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import Stemmer

from linkgit.memory.names import fold, is_letter

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between both but by can
    could did do does doing during each for from had has have having he her here hers herself him himself his how i
    if in into is it its itself just kind many may me might much must my myself no nor not of often on once or other
    our ours out over own please shall she should so some such tell than that the their theirs them themselves then
    there these they this those through to too until up us very was we were what when where whether which while who
    whom whose why will with would you your yours
    а в во да для до же за и из или к как ли мы на не но о от по с то у что это я""".split()
)

# The past forms of common irregular verbs, which no stemmer can guess.
_BASE_FORMS = {
    form: verb.partition(":")[0]
    for verb in """begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt
    find:found fly:flew,flown forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
    go:went,gone,goes grow:grew,grown hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lose:lost
    make:made mean:meant meet:met override:overrode,overridden pay:paid rebuild:rebuilt rewrite:rewrote,rewritten
    run:ran say:said see:saw,seen sell:sold send:sent show:shown speak:spoke,spoken spend:spent take:took,taken
    teach:taught think:thought throw:threw,thrown understand:understood win:won write:wrote,written""".split()
    for form in verb.partition(":")[2].split(",")
}
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0xD7AF), (0x20000, 0x323AF))
_TOKEN = re.compile(r"\d+(?:\.\d+)+|\b[A-Za-z](?:\+\+|#)|[^\x00-/:-@\[-`{-\x7f]+")
_CONTRACTION = re.compile(r"(?i)((?:\bca|\bwo)?n['’]t|\bcannot)\b|(?<=\w)['’](?:s|d|m|ll|re|ve)\b")
_CAMEL = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_CAMEL_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")
_SAME_LETTERS = str.maketrans("ёЁ", "еЕ")  # Most Russian is typed without the dots.
_LONGEST_WORD = 80


class Word(NamedTuple):
    written: str
    stem: str
    parts: tuple[str, ...] = ()  # The stems inside a camelCase word.

    @property
    def is_stop(self) -> bool:
        return self.written.lower() in STOP_WORDS


def words(text: str) -> list[Word]:
    """Split text into words. A script without spaces gives overlapping pairs of characters."""
    return [*chain.from_iterable(map(_words_in, text.split()))]


def terms(text: str) -> list[str]:
    """Every term under which the text can be found."""
    return [*chain.from_iterable(map(_terms_in, text.split()))]


def significant(text: str) -> list[str]:
    """The stems that carry the meaning, in order."""
    return [word.stem for word in words(text) if not word.is_stop]


@lru_cache(maxsize=50_000)
def _words_in(chunk: str) -> list[Word]:
    if "'" in chunk or "’" in chunk or "annot" in chunk.lower():
        chunk = _CONTRACTION.sub(lambda match: " not" if match[1] else "", chunk)
    if not chunk.isascii():
        chunk = "".join(_spaced(unicodedata.normalize("NFKC", chunk).translate(_SAME_LETTERS)))
    found: list[Word] = []
    for token in _TOKEN.findall(chunk):
        if _is_unspaced(token[0]):
            pairs = [token[i : i + 2] for i in range(max(1, len(token) - 1))]
            found += [Word(pair, pair) for pair in pairs]
        else:
            found.append(_word(token[:_LONGEST_WORD]))
    return found


@lru_cache(maxsize=200_000)
def _terms_in(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.islower() and "'" not in chunk and "annot" not in chunk:  # Most of any index.
        return [_stem(token[:_LONGEST_WORD]) for token in _TOKEN.findall(chunk)]
    found: list[str] = []
    for word in _words_in.__wrapped__(chunk):
        found += [word.stem, *word.parts]
        if _is_unspaced(word.stem[0]) and len(word.stem) > 1:
            found += word.stem  # So that a query of one character matches too.
    return found


@lru_cache(maxsize=50_000)
def _word(token: str) -> Word:
    is_camel = not token.islower() and token.isascii() and token.isalnum() and _CAMEL.search(token)
    return Word(token, _stem(token), tuple(map(_stem, _CAMEL_PART.findall(token))) if is_camel else ())


@lru_cache(maxsize=100_000)
def _stem(token: str) -> str:
    folded = fold(token)
    folded = _BASE_FORMS.get(folded, folded)
    language = "russian" if "а" <= folded[0] <= "я" else "english"
    return str(Stemmer.Stemmer(language, 0).stemWord(folded)) or folded  # A stemmer cannot be shared by threads.


def _is_unspaced(char: str) -> bool:
    return char >= "\u0e00" and any(low <= ord(char) <= high for low, high in _UNSPACED)


def _spaced(text: str) -> Iterator[str]:
    """Turn punctuation outside ASCII into spaces, and put one where a script without spaces starts or ends."""
    inside = False
    for char in text:
        if _is_unspaced(char) != inside:
            inside = not inside
            yield " "
        yield char if char.isascii() or is_letter(char) else " "
