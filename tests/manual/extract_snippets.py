"""Makes a C++ source of one page's snippets, in which a compiler's messages name the page and its lines.

Usage: extract_snippets.py PAGE.md OUT.cpp

A snippet is the body of a function that has the names in given.hpp, unless it has a main() and so stands by itself.
It may use the headers that its page includes, and no others.
"""

import re
import sys
from pathlib import Path

SNIPPET = re.compile(r"^```cpp\n(.*?)^```$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)


def source_of(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    includes = []
    definitions = []
    for snippet in SNIPPET.finditer(text):
        line = text.count("\n", 0, snippet.start(1)) + 1
        includes += [*INCLUDE.findall(snippet[1]), '#include "manual/given.hpp"']
        code = f'#line {line} "{page.as_posix()}"\n{INCLUDE.sub("", snippet[1])}'
        if "int main(" not in code:
            code = f"struct Snippet : test::Given {{ void run(); }};\nvoid Snippet::run() {{\n{code}}}\n"
        definitions.append(f"namespace {page.stem.replace('-', '_')}_{line} {{\nusing namespace sconce;\n{code}}}")
    return "\n".join(includes + definitions) + "\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(source_of(Path(sys.argv[1])), encoding="utf-8")
