import ast
import builtins

from tests.driving import ROOT
from tests.test_wheel import FOLDERS


def test_every_error_class_has_the_one_root():
    bases = {
        (path, node.name): [ast.unparse(base) for base in node.bases]
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ClassDef)
    }
    errors = {name for name, each in vars(builtins).items() if isinstance(each, type)}
    errors = {name for name in errors if issubclass(getattr(builtins, name), BaseException)}
    assert [name for (_, name), of in bases.items() if errors & {*of[:1]}] == ["KibitzError"]
