from seedlex.evidence.encoder import cached_graph


def test_a_graph_is_built_again_only_if_it_is_another_or_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDLEX_CACHE", str(tmp_path))
    assert cached_graph(b"one", lambda: b"first\nbuild") == b"first\nbuild"
    assert cached_graph(b"one", lambda: b"unused") == b"first\nbuild"
    assert cached_graph(b"other", lambda: b"second") == b"second"
    [stored] = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-1])
    assert cached_graph(b"other", lambda: b"third") == b"third"
