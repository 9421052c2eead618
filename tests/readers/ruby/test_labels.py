import pytest

from rrbstats.model.labels import role_of
from rrbstats.readers.ruby.labels import ruby_labels


@pytest.mark.parametrize(
    ("rvm", "description", "expected"),
    [
        ("ruby-2.0.0-p648", "", "2.0.0-p648"),
        ("ruby-2.6.0@rails\n", "", "2.6.0"),
        ("ext-mri-head", "", "ext-mri-head"),
        ("system", "ruby 3.4.0p0 (2024-12-25) +PRISM [x86_64-linux]", "3.4.0"),
        ("sh: 1: rvm: not found", "", "3.4.0"),
        ("", "ruby 3.4.0dev (2024-05-01) [x86_64-linux]", "3.4.0dev"),
        (None, "jruby 10.0.0.0 (3.4.0) 2025-04-13 +jit [x86_64-linux]", "jruby-10.0.0.0"),
    ],
)
def test_ruby(rvm, description, expected):
    environment = {"RUBY_VERSION": "3.4.0", "rvm current": rvm, "RUBY_DESCRIPTION": description}
    assert ruby_labels({}, environment)["ruby"] == expected


@pytest.mark.parametrize(
    ("version", "marks", "options", "expected"),
    [
        ("3.4.1", "+PRISM", None, "off"),
        ("3.4.1", "+YJIT +PRISM", None, "yjit"),
        ("4.0.0", "+ZJIT +PRISM", "", "zjit"),
        ("2.6.0", "+JIT", "", "mjit"),
        ("2.6.0", "", "--jit", "mjit"),
        ("2.6.0", "", "-W0 --jit-max-cache=1000", "mjit"),
        ("3.1.2", "", "--jit", "yjit"),
        ("3.1.2", "+MJIT", "--jit", "mjit"),
        ("3.3.0", "", "--enable=frozen-string-literal,yjit", "yjit"),
        ("3.3.0", "", "--rjit", "rjit"),
        ("3.3.0", "", "--disable-yjit", "off"),
        ("3.3.0", "", "--yjit --disable=jit", "off"),
        ("3.3.0", "", "--disable-yjit --yjit", "yjit"),
        ("3.3.0", "", "--yjit-disable --yjit-stats", "off"),
        ("3.3.0", "", "--disable-gems --yjit-exec-mem-size=64", "yjit"),
        ("3.3.0", "", "-r/opt/no--yjit/setup", "off"),
    ],
)
def test_jit(version, marks, options, expected):
    description = f"ruby {version} (2024-01-01) {marks} [x86_64-linux]"
    environment = {"RUBY_VERSION": version, "RUBY_DESCRIPTION": description, "env-RUBYOPT": options}
    assert ruby_labels({}, environment)["jit"] == expected


def test_jit_may_be_switched_on_elsewhere():
    assert ruby_labels({}, {"env-RUBY_YJIT_ENABLE": "1"})["jit"] == "yjit"
    assert ruby_labels({"extra_env": {"RUBYOPT": "--mjit"}}, {})["jit"] == "mjit"


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"env-LD_PRELOAD": None}, "default"),
        ({"env-LD_PRELOAD": "/opt/jemalloc/libfaketime.so"}, "default"),
        ({"env-LD_PRELOAD": "/lib/libfaketime.so:/lib/libtcmalloc_minimal.so.4"}, "tcmalloc"),
        ({"rvm current": "ruby-2.5.0-jemalloc"}, "jemalloc"),
    ],
)
def test_allocator(environment, expected):
    assert ruby_labels({}, environment)["allocator"] == expected


def test_without_ec2_the_instance_is_the_host():
    assert ruby_labels({}, {"uname": "Linux box 5.4.0 x86_64\n"})["instance"] == "box"


def test_what_rsb_varies_by_accident_is_no_setting():
    def settings_of(pid):
        settings = {
            "server_cmd": f"puma --tag puma_rsb_rails_{pid}",
            "json_filename": f"/tmp/benchlib_{pid}.json",
        }
        labels = ruby_labels(settings, {"repo status": f"untracked: {pid}"})
        return {name: value for name, value in labels.items() if role_of(name) != "accident"}

    assert settings_of(101) == settings_of(202)
