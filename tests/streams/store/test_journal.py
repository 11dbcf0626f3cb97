import shutil

import pytest
from rig import RedisServer

import saijiki


@pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed")
def test_counting_has_a_restarted_redis_write_its_journal_afresh_once(tmp_path):
    server = RedisServer(tmp_path)
    try:
        for text in ("窓を閉めた。", "窓を開けた。"):
            with saijiki.open(redis=server.url) as almanac:
                almanac.add([{"timestamp": "2024-08-01", "text": text}])
            server.journal()
        assert server.client.info("persistence")["aof_rewrites"] == 1
    finally:
        server.close()
