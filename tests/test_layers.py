"""Holds the #include lines to the table of layers in docs/architecture.md."""

import re

HEAVY_LIBRARIES = ("arrow/", "parquet/", "nlohmann/", "CLI/", "yaml-cpp/", "tbb/", "hwy/", "re2/")


def read_layers(root):
    rows = re.findall(r"^\| (\d) \| `(\w+)`", (root / "docs/architecture.md").read_text(), re.M)
    return {module: int(layer) for layer, module in rows}


def module_of(path):
    parts = path.split("/")
    return parts[1] if parts[0] == "assay" else parts[0]


def includes_by_file(root):
    return {
        path.relative_to(root / "src").as_posix(): re.findall(
            r'^#include [<"](.+)[>"]', path.read_text(), re.M
        )
        for path in (root / "src").rglob("*")
        if path.suffix in (".h", ".cpp")
    }


def forbidden_includes(includes, layers):
    front = max(layers.values())
    for file, included in includes.items():
        user = module_of(file)
        for path in included:
            if path not in includes or module_of(path) == user:
                continue
            used = module_of(path)
            if layers[used] >= layers[user] or (layers[user] == front and used != "api"):
                yield file, path


def test_every_module_has_a_layer(root):
    assert {module_of(file) for file in includes_by_file(root)} == set(read_layers(root))


def test_modules_include_only_lower_layers(root):
    assert list(forbidden_includes(includes_by_file(root), read_layers(root))) == []


def test_the_check_sees_upward_sideways_and_past_the_api(root):
    includes = {
        "assay/base/a.h": ["assay/scan/b.h"],
        "assay/scan/b.h": ["assay/leakage/c.h", "assay/base/a.h"],
        "assay/leakage/c.h": [],
        "cli/d.h": ["assay/base/a.h"],
    }
    offenders = [file for file, _ in forbidden_includes(includes, read_layers(root))]
    assert offenders == ["assay/base/a.h", "assay/scan/b.h", "cli/d.h"]


def test_heavy_headers_stay_inside_the_module_that_uses_them(root):
    includes = includes_by_file(root)
    exposed = [
        path
        for file, included in includes.items()
        for path in included
        if path in includes and module_of(path) != module_of(file)
    ]
    for header in exposed:
        assert not [path for path in includes[header] if path.startswith(HEAVY_LIBRARIES)], header
        exposed += [path for path in includes[header] if path in includes and path not in exposed]


def test_no_two_modules_define_a_type_of_one_name(root):
    # The linker would take the inline code of one for the other's.
    defined = re.compile(r"^(?:struct|class|enum class) (\w+) (?:\{|:)", re.MULTILINE)
    namespace = re.compile(r"^namespace ([\w:]+) \{", re.MULTILINE)
    headers = [path.read_text() for path in root.glob("src/**/*.h")]
    names = [
        f"{namespace.findall(text)[-1]}::{name}"
        for text in headers
        for name in defined.findall(text)
    ]
    assert {"assay::Report", "assay::Table", "assay::code::Node"} <= set(names)
    assert sorted(name for name in set(names) if names.count(name) > 1) == []
