"""Labels from the `settings` and `environment` that RRB and RSB store."""

import re
from collections.abc import Mapping
from typing import Any

from ..documents import flat_labels

# What `rvm current` prints under rvm. Otherwise it is "system", or the shell's complaint.
_RVM_RUBY = re.compile(r"(?!(?i:system|default)\b)(?:ruby-(?=\d))?([\w.+-]+)(?:@\S*)?", re.ASCII)
_DESCRIPTION = re.compile(r"([a-z]+) (\d[\w.-]*?)(?:p-?\d+)?[ ,]")
_JIT_IN_DESCRIPTION = re.compile(r"\+([A-Z]?JIT)\b")
_JIT_OPTION = re.compile(r"(?<![\w-])--(?:(enable|disable)[-=\s]([\w,-]+)|([a-z]?jit)\b)")
_ALLOCATOR = re.compile(r"(?:je|tc|mi|sn|rp|hardened_|tbb)malloc|hoard|scudo|(?<=lib)mesh")
# RSB puts its process id in its server's tag and in the name of a temporary file.
_PROCESS_ID = re.compile(r"(_rsb_(?:rails|rack)_|benchlib_)\d+")


def ruby_labels(settings: Mapping[str, Any], environment: Mapping[str, Any]) -> dict[str, str]:
    """Give every stored key as a label, and `ruby`, `jit`, `allocator` and `instance`."""
    stored = flat_labels(environment) | flat_labels(settings)
    stored = {name: _PROCESS_ID.sub(r"\1PID", value) for name, value in stored.items()}
    if "repo status" in stored:
        # Under RRB's name for it, it is known to vary by accident.
        stored["repo git status"] = stored.pop("repo status")
    derived = {
        "ruby": _ruby(stored),
        "jit": _jit(stored),
        "allocator": _allocator(stored),
        "instance": _instance(stored),
    }
    return derived | stored


def _variable(stored: Mapping[str, str], name: str) -> str:
    return stored.get(f"extra_env.{name}") or stored.get(f"env-{name}", "")


def _ruby(stored: Mapping[str, str]) -> str:
    # RUBY_VERSION is the same for patched builds, and JRuby gives the version that it imitates.
    if found := _RVM_RUBY.fullmatch(stored.get("rvm current", "").rpartition("\n")[2]):
        return found[1]
    version = stored.get("RUBY_VERSION", "")
    if found := _DESCRIPTION.match(stored.get("RUBY_DESCRIPTION", "")):
        if found[1] != "ruby":
            return f"{found[1]}-{found[2]}"
        if found[2].startswith(version):
            return found[2]
    return version


def _jit(stored: Mapping[str, str]) -> str:
    description = stored.get("RUBY_DESCRIPTION", "")
    if description.startswith(("jruby", "truffleruby")):
        return description.split()[0]
    shown = _JIT_IN_DESCRIPTION.search(description)
    # Before 3.1 there was one JIT, and no letter before its name.
    described = shown and {"JIT": "mjit"}.get(shown[1], shown[1].lower())
    by_variable = _variable(stored, "RUBY_YJIT_ENABLE").lower() in ("1", "true", "yes")
    jit = described or ("yjit" if by_variable else "off")
    # The description is the harness's own; these options reach the server. The last one wins.
    options = f"{_variable(stored, 'RUBYOPT')} {stored.get('server_cmd', '')}"
    if "--yjit-disable" in options:
        # It outlasts the tuning options, which otherwise switch YJIT on.
        return "off"
    for switch, features, named in _JIT_OPTION.findall(options):
        for feature in (features or named).split(","):
            if switch == "disable":
                jit = "off" if feature in (jit, "jit", "all") else jit
            elif feature == "jit":
                jit = described or _default_jit(stored)
            elif re.fullmatch("[a-z]jit", feature):
                jit = feature
    return jit


def _default_jit(stored: Mapping[str, str]) -> str:
    """Say what `--jit` means: MJIT until YJIT came in 3.1."""
    version = [int(part) for part in re.findall(r"\d{1,9}", stored.get("RUBY_VERSION", ""))]
    return "yjit" if version >= [3, 1] else "mjit"


def _allocator(stored: Mapping[str, str]) -> str:
    preloaded = re.split(r"[:\s]+", _variable(stored, "LD_PRELOAD"))
    libraries = [path.rpartition("/")[2] for path in preloaded]
    # A Ruby that was built against an allocator shows it only in the name that it was given.
    found = _ALLOCATOR.search(" ".join([*libraries, _ruby(stored)]).lower())
    return found[0] if found else "default"


def _instance(stored: Mapping[str, str]) -> str:
    host = stored.get("uname", "").split()[1:2]
    return stored.get("ec2 instance id") or "".join(host)
