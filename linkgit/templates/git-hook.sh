# Written by `lnk git-hooks install`, and run by this repository's git hooks. Only a finding can stop a commit.
python=@PYTHON@
workspace=@WORKSPACE@
options=@OPTIONS@

if [ -x "$python" ]; then
  set -- "$1" "$python" -P -m linkgit
elif command -v lnk >/dev/null 2>&1; then
  set -- "$1" lnk
else
  exit 0
fi
event=$1
shift

if [ "$event" = pre-commit ]; then
  "$@" hook pre-commit "$workspace" $options </dev/null
  [ $? -ne 3 ] || [ -z "$options" ]
else
  ("$@" hook "$event" "$workspace" </dev/null >/dev/null 2>&1 &)
fi
