"""The baseline of `features`, as a timm user would write it. It imports nothing of catlab.

python timm_job.py train|time WEIGHTS DATA.npz
"""

import sys
import time

import numpy as np
import timm
import torch
from PIL import Image

job, weights, data = sys.argv[1], sys.argv[2], np.load(sys.argv[3])
model = timm.create_model("mobilenetv3_small_100", checkpoint_path=weights).eval()
mean, deviation = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))


@torch.no_grad()
def features(pictures, batch=8):
    parts = []
    for part in torch.from_numpy(pictures).split(batch):
        x = ((part / 255 - mean) / deviation).permute(0, 3, 1, 2)  # channels last: its quicker way
        parts.append(model.forward_features(x).mean((2, 3)))
    return torch.cat(parts)


def enlarged(pictures):
    bicubic = Image.Resampling.BICUBIC
    return np.stack([Image.fromarray(picture).resize((224, 224), bicubic) for picture in pictures])


def train():
    X, X_test = (features(enlarged(data[side])) for side in ("train", "test"))
    y = torch.from_numpy(data["labels"]).float()[:, None]
    layer = torch.nn.Linear(X.shape[1], 1)
    torch.nn.init.zeros_(layer.weight), torch.nn.init.zeros_(layer.bias)
    optimiser = torch.optim.SGD(layer.parameters(), lr=float(data["alpha"]))
    cost = torch.nn.BCEWithLogitsLoss()
    for _ in range(int(data["steps"])):
        optimiser.zero_grad()
        cost(layer(X), y).backward()
        optimiser.step()
    print(cost(layer(X), y).item(), (layer(X_test) > 0).sum().item())


def take_turns():
    """For each batch size that comes in, the seconds that all the pictures took, and their sum."""
    torch.set_num_threads(1)
    pictures = data["pictures"]
    for line in sys.stdin:
        started = time.thread_time()
        result = features(pictures, int(line))
        print(time.thread_time() - started, result.sum().item(), flush=True)


{"train": train, "time": take_turns}[job]()
