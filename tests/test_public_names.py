"""Every public name is documented in NumPy's style, and every public function pickles.

The examples in the docstrings run as doctests, among the other tests.
"""

import builtins
import doctest
import inspect
import pickle
import symtable

import pytest
from numpydoc.docscrape import NumpyDocString

import netsieve as ns

PUBLIC = {
    prefix + name: getattr(module, name)
    for prefix, module in (("", ns), ("plot.", ns.plot), ("datasets.", ns.datasets))
    for name in module.__all__
}
FUNCTIONS = [name for name, one in PUBLIC.items() if callable(one) and not inspect.isclass(one)]
CLASSES = [name for name, one in PUBLIC.items() if inspect.isclass(one)]


def sections(name):
    # Not `inspect.getdoc`, which would fall back on a base class.
    return NumpyDocString(inspect.cleandoc(PUBLIC[name].__doc__))


def listed(entries):
    return [name.strip(" *") for entry in entries for name in entry.name.split(",")]


def undefined_names(code):
    module = symtable.symtable(code, "example", "exec")
    defined = {one.get_name() for one in module.get_symbols() if one.is_local()}
    scopes, used = [module], set()
    while scopes:
        scope = scopes.pop()
        used.update(one.get_name() for one in scope.get_symbols() if one.is_global())
        scopes += scope.get_children()
    return used - defined - set(dir(builtins))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_a_real_one_and_pickles(name):
    function = PUBLIC[name]
    assert inspect.isfunction(function)
    assert not hasattr(function, "__wrapped__")
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_documents_its_parameters_and_what_it_returns(name):
    signature, text = inspect.signature(PUBLIC[name]), sections(name)
    assert sorted(listed(text["Parameters"])) == sorted(signature.parameters)
    assert bool(text["Returns"]) == (signature.return_annotation not in (None, "None"))


@pytest.mark.parametrize("name", [name for name in CLASSES if sections(name)["Parameters"]])
def test_a_class_that_users_build_documents_its_parameters(name):
    parameters = inspect.signature(PUBLIC[name]).parameters
    assert sorted(listed(sections(name)["Parameters"])) == sorted(parameters)


@pytest.mark.parametrize("name", FUNCTIONS + CLASSES)
def test_an_example_can_be_pasted(name):
    """A doctest sees its module's names and pytest's `getfixture`, which a reader lacks."""
    text = sections(name)
    examples = doctest.DocTestParser().get_examples("\n".join(text["Examples"]))
    assert text["Summary"]
    assert examples
    assert undefined_names("".join(example.source for example in examples)) == set()


def test_names_that_an_example_never_defines_are_found():
    code = "import os\nfolder = getfixture('tmp_path')\n[read(name) for name in os.listdir(folder)]"
    assert undefined_names(code) == {"getfixture", "read"}
