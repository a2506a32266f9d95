"""Well-known ways to say the same thing to a program. Each key is a program, or a program and its subcommand."""

_FORCE, _ALL, _RECURSIVE = "-f --force", "-a --all", "-R --recursive"

# Each string is a group of flags that mean the same.
SAME_FLAGS = {
    "git push": (_FORCE, "-d --delete", "-u --set-upstream", "-n --dry-run"),
    "git commit": ("-n --no-verify", _ALL),
    "git add": ("-A --all", _FORCE),
    "git branch": ("-d --delete", _FORCE, "-m --move"),
    "git tag": ("-d --delete", _FORCE),
    "git rebase": ("-i --interactive",),
    **dict.fromkeys(("git clean", "git checkout", "git switch", "git rm", "git worktree"), (_FORCE,)),
    "rm": ("-r -R --recursive", _FORCE),
    **dict.fromkeys(("chmod", "chown", "chgrp"), (_RECURSIVE,)),
    **dict.fromkeys(("cp", "mv", "ln"), (_FORCE,)),
    **dict.fromkeys(("docker", "podman"), (_FORCE, _ALL)),
    "docker compose": ("-v --volumes",),
    **dict.fromkeys(("kubectl", "helm"), ("-n --namespace", "-A --all-namespaces")),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("-g --global", _FORCE, "-D --save-dev --dev")),
    "pip": ("-U --upgrade",),
    "curl": ("-k --insecure", "-X --request"),
    "sed": ("-i --in-place",),
    "kill": ("-9 -KILL -SIGKILL",),
    "pkill": ("-9 -KILL -SIGKILL",),
    **dict.fromkeys(("terraform", "tofu"), ("-auto-approve --auto-approve",)),
}

# For an argument that matches the pattern, the flags that it stands for.
IMPLIED_FLAGS = {
    "git push": ((r"\+.+|--mirror", "--force"), (r":.+", "--delete")),
    "git branch": ((r"-\w*D\w*", "--delete --force"),),
}

# A command that has the words of a key also counts as the command of its value.
ALSO_IS = {
    **{f"{program} publish": "npm publish" for program in ("pnpm", "yarn", "bun", "yarn npm")},
    "tofu": "terraform",
    "terragrunt": "terraform",
    "podman": "docker",
    "oc": "kubectl",
    "rake": "rails",
    **{f"{program} apply -destroy": "terraform destroy" for program in ("terraform", "tofu", "terragrunt")},
    **{f"docker container {verb}": f"docker {verb}" for verb in ("rm", "kill", "stop", "run")},
    "docker image rm": "docker rmi",
    "docker rmi": "docker image rm",
    "docker image push": "docker push",
    **{f"aws s3api {verb}": "aws s3 rm" for verb in ("delete-object", "delete-objects")},
    "aws s3api delete-bucket": "aws s3 rb",
    "gcloud storage": "gsutil",
    "gsutil": "gcloud storage",
}

SAME_SUBCOMMANDS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("install i add", "uninstall remove rm un", "run run-script")),
    "helm": ("uninstall delete del un",),
    "docker": ("rm remove", "ls list"),
    "pulumi": ("destroy down", "up update"),
    "cargo": ("remove rm",),
    **dict.fromkeys(("apt", "apt-get"), ("remove purge",)),
    "brew": ("uninstall remove rm",),
    "kubectl": ("namespace namespaces ns", "pod pods po", "deployment deployments deploy", "service services svc"),
}

# Their first argument is a file like any other, and not a subcommand.
TAKE_FILES = frozenset("rm rmdir cp mv ln chmod chown chgrp cat tee touch kill pkill killall curl wget make dd".split())
# Their second word is a subcommand too.
NEST_SUBCOMMANDS = frozenset("docker podman aws gcloud az gh".split())
# Their single-dash options are words, and not runs of letters.
TAKE_WORD_OPTIONS = frozenset("find terraform tofu go java openssl xcodebuild".split())
