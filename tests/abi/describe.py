#!/usr/bin/env python3
"""Prints an assertion for all that a program can rely on in a set of headers, as Clang reads them.

usage: describe.py INCLUDE-DIRECTORY
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]
# With no implicit padding, a layout depends on the width of pointers alone.
TARGETS = ("x86_64-linux-gnu", "wasm32")


def run_clang(include: str, target: str, action: str) -> str:
    clang = shutil.which("clang-22") or "clang"
    command = [clang, f"--target={target}", "-std=c99", "-ffreestanding", "-fsyntax-only"]
    command += ["-Wpadded", "-Werror", "-Xclang", action, "-xc", f"{include}/ashlar/ashlar.h"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_layouts(include: str, target: str) -> dict[tuple[str, str], int]:
    """Maps a struct and a field to its offset, and a struct and "" to its size."""
    layouts = {}
    for block in run_clang(include, target, "-fdump-record-layouts-complete").split("***"):
        head = re.search(r"\| struct (ashlar_\w+)$", block, re.M)
        if head:
            for offset, field in re.findall(r"^ *(\d+) \|   \S.*?(\w+)$", block, re.M):
                layouts[head[1], field] = int(offset)
            layouts[head[1], ""] = int(re.findall(r"sizeof=(\d+)", block)[0])
    return layouts


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def describe_struct(node: Node, layouts: list[dict[tuple[str, str], int]]) -> Iterator[str]:
    name = node["name"]
    fields = children(node, "FieldDecl")

    def numbers(field: str) -> str:
        return ", ".join(str(layout[name, field]) for layout in layouts)

    yield f"{'SIZED' if fields[0]['name'] == 'struct_size' else 'FROZEN'}({name}, {numbers('')});"
    for field in fields:
        # Reserved room is there to be given a meaning.
        if not re.fullmatch(r"reserved(_pointer)?", field["name"]):
            spelled = field["type"]["qualType"]
            yield f"FIELD({name}, {field['name']}, {numbers(field['name'])}, {spelled});"


def describe_constant(node: Node) -> str:
    value = node["inner"][0]
    while "value" not in value:
        value = value["inner"][0]
    macro = "LIMIT" if node["name"].startswith("ASHLAR_MAX_") else "CONSTANT"
    return f"{macro}({node['name']}, {value['value']});"


def describe(include: str) -> Iterator[str]:
    layouts = [read_layouts(include, target) for target in TARGETS]
    for node in json.loads(run_clang(include, TARGETS[0], "-ast-dump=json"))["inner"]:
        if node["kind"] == "EnumDecl":
            yield from map(describe_constant, children(node, "EnumConstantDecl"))
        elif not node.get("name", "").startswith("ashlar_"):
            continue
        elif node["kind"] == "TypedefDecl":
            yield f"TYPE({node['name']}, {node['type']['qualType']});"
        elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
            yield from describe_struct(node, layouts)
        elif node["kind"] == "FunctionDecl":
            if not children(node, "FullComment"):
                sys.exit(f"{node['name']} has no comment")
            yield f"FUNCTION({node['name']}, {node['type']['qualType']});"


if __name__ == "__main__":
    print("\n".join(describe(sys.argv[1])))
