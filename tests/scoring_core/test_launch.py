import marshal

from scoring_core.launch import INDEX_SIZE_BYTES, Bundle, _stamp


def test_a_bundle_that_is_replaced_during_a_run_is_no_longer_used(tmp_path):
    index = marshal.dumps({"tool": ("tool.py", 0, 1)})
    path = tmp_path / "bundle"
    path.write_bytes(len(index).to_bytes(INDEX_SIZE_BYTES, "little") + index)
    bundle = Bundle(str(path), _stamp(str(path)))
    assert bundle.find_spec("tool", None).loader is bundle
    path.write_bytes(b"another")
    assert bundle.find_spec("tool", None) is None
    path.unlink()
    assert bundle.find_spec("tool", None) is None
