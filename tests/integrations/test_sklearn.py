import sys

import pytest

from seedlex import SeedlexError

pytest.importorskip("sklearn")
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from seedlex.integrations.sklearn import LexiconClassifier, LexiconFeatures

pytestmark = pytest.mark.extras("sklearn")


def test_named_features_keep_the_pandas_index(lexicon, reviews):
    frame = reviews.to_pandas().iloc[[7, 3]].assign(text=["rude", None])
    step = ColumnTransformer([("lex", LexiconFeatures(lexicon), "text")], verbose_feature_names_out=False)
    features = step.set_output(transform="pandas").fit_transform(frame)
    assert features.loc[7].to_dict() == {"words": 1, "positive": 0, "negative": 100, "coverage": 1, "sentiment": -1}
    assert features.loc[3].sum() == 0


def test_learning_inside_a_grid_search(reviews):
    pipeline = make_pipeline(LexiconFeatures(seeds="sentiment"), LogisticRegression(max_iter=1000))
    search = GridSearchCV(pipeline, {"lexiconfeatures__size": [1, 60]}, cv=2, scoring="roc_auc", error_score="raise")
    search.fit(reviews["text"].to_list(), reviews["stars"].to_numpy() > 3)
    few, many = search.cv_results_["mean_test_score"]
    assert few != many
    assert min(few, many) > 0.85


def test_the_classifier_learns_classes_with_or_without_seeds(reviews):
    texts = reviews["text"].to_list()
    assert cross_val_score(LexiconClassifier(), texts, reviews["domain"].to_list(), cv=2).min() > 0.55
    liked = reviews["stars"].to_numpy() > 3
    assert cross_val_score(LexiconClassifier(seeds="sentiment"), texts, liked, cv=2, scoring="roc_auc").min() > 0.8


def test_a_given_lexicon_classifies_with_or_without_y(lexicon):
    texts = ["rude", "friendly", "a door"]
    assert LexiconClassifier(lexicon).fit(texts).predict(texts).tolist() == [[0, 1], [1, 0], [0, 0]]
    classes = ["negative", "positive", "neutral"]
    fitted = LexiconClassifier(lexicon).fit(texts, classes)
    assert fitted.predict(texts).tolist() == classes
    assert fitted.predict_proba(texts).sum(axis=1) == pytest.approx(1)


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "seedlex.integrations.sklearn")
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    with pytest.raises(SeedlexError, match=r'pip install "\.\[sklearn\]"'):
        __import__("seedlex.integrations.sklearn")
