"""What import-linter's contracts in pyproject.toml cannot say."""

from graphlib import TopologicalSorter

import grimp

PACKAGES = ("scoring_core", "htk_compat", "kaldi_compat", "nist_compat", "samescore")


def test_no_file_imports_itself_through_others():
    """Imports inside functions and for type checkers count too."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert imports["samescore.cli.main"]
    TopologicalSorter(imports).prepare()  # Raises CycleError, which names the files.
