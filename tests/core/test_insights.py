import numpy as np
import pytest
from scipy.special import expit
from sklearn.decomposition import PCA
from sklearn.metrics import confusion_matrix

from catlab.core.examples import Picture
from catlab.core.linear import insights
from catlab.core.linear.classifier import Classifier
from catlab.core.metrics import confusion
from tests.core.plain import fast
from tests.support import random_examples

TRAIN, TEST = random_examples(0, 21, n=60), random_examples(1, 6, n=60)


@pytest.fixture(params=[{}, {"by_weights": True}, {"center": True, "start": "random", "batch": 5}])
def history(request):
    return fast(TRAIN, TEST, 0.2, 90, **request.param)


def test_trails_follow_the_weights_and_the_prediction(history):
    steps, weights = insights.weight_trail(history, slice(6, 9))
    _, predictions = history.prediction_trail(Picture(TEST.pixels[0]))
    views = [history.view(step) for step in steps]
    assert (steps[0], steps[-1]) == (0, 90)
    assert pytest.approx(np.array([view.w[6:9] for view in views])) == weights.T
    assert predictions == pytest.approx([expit(v.w @ TEST.pixels[0] / 255 + v.b) for v in views])


def test_the_pulls_add_up_to_the_gradient(history):
    view = history.view(40)
    pulls = insights.pulls(history.learner, view.z, 40, slice(3, 6))
    assert pulls.sum(axis=0) == pytest.approx(view.dw[3:6])


LOADED = Classifier(np.random.default_rng(3).normal(0, 0.1, (60, 1)), 0.4, ("no", "yes"))


@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize(
    "options", [{}, {"start": "random", "l2": 0.3, "batch": 5}, {"initial": LOADED, "l2": 0.1}]
)
def test_influences_match_a_loop_that_keeps_each_pictures_share_of_w(center, options):
    history = fast(TRAIN, TEST, 0.2, 30, center=center, **options)
    learner, first = history.learner, history.view(0)
    mean = TRAIN.pixels.mean(axis=0) / 255
    X, x = TRAIN.pixels / 255 - center * mean, TEST.pixels[0] / 255
    shares, start, b = np.zeros_like(X), first.w, first.b + center * first.w @ mean
    kept = 1 - 0.2 * learner.recipe.l2
    for step in range(30):
        rows = learner.batch_rows(step)
        dz = (expit(X[rows] @ (shares.sum(axis=0) + start) + b) - TRAIN.labels[rows]) / len(rows)
        shares, start, b = kept * shares, kept * start, b - 0.2 * dz.sum()
        shares[rows] -= 0.2 * dz[:, None] * X[rows]
    r = x - np.polyval(np.polyfit(mean, x, 1), mean)

    found = insights.influences(learner, history.state_at(30), Picture(TEST.pixels[0]))
    assert found.terms == pytest.approx(shares @ r)
    assert found.start == pytest.approx(start @ r)
    assert found.likeness == pytest.approx(X @ r)
    z = (shares.sum(axis=0) + start) @ (x - center * mean) + b
    assert found.terms.sum() + found.plain + found.start == pytest.approx(z)


def test_brightness_does_not_choose_the_influences_and_many_pictures_give_none():
    dark = TEST.pixels[0] // 2
    few, many = (fast(TRAIN, TEST, 0.2, 30, by_weights=form) for form in (False, True))
    one, other = (
        insights.influences(few.learner, few.state_at(30), Picture(x)) for x in (dark, dark + 99)
    )
    assert one.terms == pytest.approx(other.terms)
    assert one.plain != pytest.approx(other.plain)
    assert insights.influences(many.learner, many.state_at(30), Picture(dark)) is None


def test_the_first_step_is_made_of_the_class_means():
    history = fast(TRAIN, TEST, 0.1, 1)
    mean0, mean1 = insights.class_means(history.learner)
    assert history.view(1).w == pytest.approx(0.1 * (10 * mean1 - 11 * mean0) / (2 * 21))


def test_the_bowl_is_J_on_the_principal_plane_of_the_path():
    history = fast(TRAIN, TEST, 0.2, 90, l2=0.05)
    bowl = insights.bowl(history, size=5)
    path = np.array([[*(view := history.view(step)).w, view.b] for step in bowl.steps])
    plane = PCA(2).fit(path)
    signs = np.sign((plane.transform(path).T * bowl.path).sum(axis=1))
    assert bowl.held == pytest.approx(plane.explained_variance_ratio_.sum())
    assert pytest.approx(plane.transform(path) * signs, abs=1e-8) == bowl.path.T
    *w, b = plane.inverse_transform([signs * [bowl.u[1], bowl.v[4]]])[0]
    z = TRAIN.pixels / 255 @ w + b
    J = np.mean(np.logaddexp(0, z) - TRAIN.labels * z) + 0.025 * np.dot(w, w)
    assert bowl.cost[4, 1] == pytest.approx(J)


def test_the_smallest_flip_just_crosses_the_line():
    view = fast(TRAIN, TEST, 0.2, 90).view(90)
    for picture in TRAIN.pixels[:4]:
        flipped = insights.smallest_flip(view.w, view.b, picture)
        before, after = (view.w @ pixels / 255 + view.b for pixels in (picture, flipped))
        assert before * after < 0
        assert abs(after) <= np.abs(view.w).max() / 255
        assert (np.sign(before) * view.w * (flipped.astype(int) - picture) <= 0).all()


def test_some_verdicts_cannot_be_flipped():
    assert insights.smallest_flip(np.zeros(60), 0, TRAIN.pixels[0]) is None
    assert insights.smallest_flip(np.full(60, 0.01), 50, TRAIN.pixels[0]) is None


def test_confusion():
    p = np.random.default_rng(0).random(21)
    assert confusion(p, TRAIN.labels, 0.3) == confusion_matrix(TRAIN.labels, p > 0.3).tolist()
