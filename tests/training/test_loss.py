import torch

from landwatch_models.labels import NOT_ROOF, ROOF, SEAM
from landwatch_training.loss import partial_loss

TREE, FIELD = 4, 8


def gradient(label, weights=(1, 1, 1, 1, 1, 1)):
    label = torch.as_tensor(label, dtype=torch.uint8).expand(1, 8, 8)
    logits = torch.zeros(1, 7, 8, 8, requires_grad=True)
    partial_loss(logits, label, torch.tensor(weights, dtype=torch.float32))[0].backward()
    return logits.grad[0]


def test_unlabelled_pixels_teach_nothing():
    assert not gradient([0] * 4 + [ROOF] * 4)[:, :, :4].any()


def test_not_a_building_favours_no_class_of_ground():
    building, *ground, _ = gradient(NOT_ROOF)[:, 0, 0]
    assert building > 0
    assert len(set(map(float, ground))) == 1


def test_a_set_raises_its_classes_and_lowers_the_rest():
    assert (gradient(TREE | FIELD)[:6, 0, 0] < 0).tolist() == [
        False,
        False,
        True,
        True,
        False,
        False,
    ]


def test_a_class_weight_strengthens_its_class():
    assert gradient(TREE, (1, 1, 3, 1, 1, 1))[2, 0, 0] < 2 * gradient(TREE)[2, 0, 0] < 0


def test_edges_are_outlines_and_seams_but_not_the_end_of_the_labels():
    row = [NOT_ROOF, ROOF, ROOF, ROOF | SEAM, ROOF, ROOF, ROOF, 0]
    assert (gradient(row)[6, 0] < 0).tolist() == [
        True,
        True,
        False,
        True,
        False,
        False,
        False,
        False,
    ]
