"""What the lab says to someone who comes by a chapter's link. The link's `from` is the key."""

from dataclasses import dataclass

from catlab.i18n import N_


@dataclass(frozen=True)
class Visit:
    chapter: int
    look: str  # true on every built-in dataset, at the link's `step`


VISITS = {
    "learn": Visit(
        1,
        N_(
            "It has taken its first steps. Press Play and watch the two kinds of "
            "picture move apart."
        ),
    ),
    "picture": Visit(
        2, N_("Give it a picture of your own. The model gets only the numbers of its 64×64 pixels.")
    ),
    "example": Visit(
        3,
        N_(
            "Here is one example: a picture x and its label y. Type another number to see the next."
        ),
    ),
    "columns": Visit(4, N_("Switch the pictures to “training”: each of them is one column of X.")),
    "sigmoid": Visit(
        5,
        N_(
            "Each picture stands at its own z. To the right of zero, the curve "
            "gives ŷ above one half."
        ),
    ),
    "weights": Visit(
        5,
        N_(
            "These weights are trained, and each is drawn at the place of the "
            "pixel that it multiplies."
        ),
    ),
    "losses": Visit(
        6,
        N_(
            "The pictures with the highest loss come first. The surer a mistake, the more it costs."
        ),
    ),
    "cost": Visit(
        7, N_("J is the mean loss, and it has fallen at every step so far. Press Play to go on.")
    ),
    "squared": Visit(
        8,
        N_(
            "This run used the squared error. Its J is on another scale, so judge "
            "it by the right answers."
        ),
    ),
    "bowl": Visit(
        8,
        N_(
            "The contours are a slice of the real bowl, and the line is the path that descent took."
        ),
    ),
    "slow": Visit(
        9, N_("Look at the curve of J: the whole run is over, and it has hardly come down.")
    ),
    "right": Visit(9, N_("Look at the curve of J: it fell at every step, quickly at first.")),
    "zigzag": Visit(
        9, N_("Look at the curve of J: it swings up and down. Press Play to see it settle.")
    ),
    "spikes": Visit(
        9,
        N_(
            "Look at the curve of J: it leaps to many times its start. Press Play "
            "to see how that ends."
        ),
    ),
    "gradient": Visit(
        10, N_("dw has one number for each weight. Take a step: w moves against it.")
    ),
    "weight": Visit(10, N_("Check one update by hand: the new weight is the old one minus α·dw.")),
    "loop": Visit(
        11,
        N_("The loop has run to its end at full speed. Drag the timeline to see any of its steps."),
    ),
    "overfit": Visit(
        12,
        N_(
            "Compare the two curves of J: training is almost at zero, while test "
            "has turned upwards."
        ),
    ),
    "noise": Visit(
        12,
        N_(
            "The labels were shuffled, and it learnt them by heart. Now switch to "
            "the test pictures."
        ),
    ),
    "fool": Visit(
        12, N_("Shift or mirror the picture and watch z change, though it shows the same thing.")
    ),
    "negatives": Visit(
        13, N_("Press Play as long as you like: J stays at ln 2, just as it did for XOR.")
    ),
    "twins": Visit(14, N_("Compare the units’ weights: they started alike, and are still alike.")),
    "units": Visit(
        14, N_("One neuron stayed at 50% on these pictures. See what eight units have reached.")
    ),
    "two-layers": Visit(
        14, N_("Compare training with test: a hidden layer also learns its pictures by heart.")
    ),
    "four-layers": Visit(
        14, N_("Note the test score, then train with another seed to see how much was luck.")
    ),
    "dogs": Visit(
        15, N_("Give it a photo of a dog. If it says “cat”, correct it with “Teach it”.")
    ),
}
