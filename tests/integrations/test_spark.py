import sys

import polars as pl
import pytest

import seedlex

pytest.importorskip("pyspark")
from pyspark.sql import SparkSession

from seedlex import spark as on_spark

pytestmark = pytest.mark.extras("pyspark")


@pytest.fixture(scope="module")
def session():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def frame(session, reviews):
    return session.createDataFrame([*reviews.rows(), (None,) * reviews.width], reviews.columns).repartition(3)


@pytest.mark.parametrize("job", ["match", "score", "classify"])
def test_applying_gives_the_local_result(frame, reviews, lexicon, job):
    local = getattr(seedlex.Matcher(lexicon), job)(reviews, keep=["stars"]).drop("doc")
    spread = pl.DataFrame(getattr(on_spark, job)(frame, lexicon, keep=["stars"]).toArrow()).drop("doc").drop_nulls("id")
    assert spread.sort(pl.all()).equals(local.sort(pl.all()))


@pytest.mark.parametrize("options", [{"labels": "stars"}, {"method": "polar"}])
def test_learning_gives_the_local_result(frame, reviews, options):
    local = seedlex.learn(pl.concat([reviews, reviews.clear(1)]), "sentiment", size=10, **options)
    spread = on_spark.learn(frame, "sentiment", size=10, **options)
    assert "learned" in local.table["status"]
    assert spread.table.equals(local.table)
    assert spread.run == local.run
