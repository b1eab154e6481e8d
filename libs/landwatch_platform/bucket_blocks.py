"""A survey's rasters in the bucket, one object a block."""

import json
import math
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, MutableMapping

import numpy as np
import pyarrow

from landwatch_geo.grid import Block
from landwatch_geo.raster import Raster
from landwatch_geo.window import Window
from landwatch_platform.store import Store

FORMAT = 1


def encode(raster: Raster) -> bytes:
    """A line of JSON, then the pixels in Zstandard. It is lossless, so results match `run`'s."""
    pixels = np.ascontiguousarray(raster.pixels)
    head = {
        "format": FORMAT,
        "window": [int(side) for side in raster.window],
        "shape": pixels.shape,
        "dtype": pixels.dtype.str,
    }
    packed: bytes = pyarrow.Codec("zstd", 1).compress(pixels.reshape(-1).view("u1"), asbytes=True)
    return json.dumps(head).encode() + b"\n" + packed


def decode(data: bytes) -> Raster:
    end = data.index(b"\n")
    head = json.loads(data[:end])
    if head["format"] != FORMAT:
        raise ValueError(f"Block format {head['format']} needs a later release of Landwatch.")
    dtype = np.dtype(head["dtype"])
    size = math.prod(head["shape"]) * dtype.itemsize
    plain = pyarrow.Codec("zstd").decompress(memoryview(data)[end + 1 :], size)
    pixels = np.frombuffer(plain, dtype).reshape(head["shape"])
    pixels.flags.writeable = False
    return Raster(pixels, Window(*head["window"]))


class BlockCache:
    """The blocks used last, up to a size. Surveys that are read together share one."""

    def __init__(self, limit_bytes: int = 256 << 20) -> None:
        self._limit_bytes = limit_bytes
        self._rasters: OrderedDict[str, Raster] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Raster | None:
        with self._lock:
            if key in self._rasters:
                self._rasters.move_to_end(key)
            return self._rasters.get(key)

    def keep(self, key: str, raster: Raster) -> None:
        with self._lock:
            self._rasters[key] = raster
            while sum(kept.pixels.nbytes for kept in self._rasters.values()) > self._limit_bytes:
                self._rasters.popitem(last=False)

    def forget(self, key: str) -> None:
        with self._lock:
            self._rasters.pop(key, None)


class BucketBlocks(MutableMapping[Block, Raster]):
    """Thread-safe. It holds the blocks that `names` lists, and those that are then set.

    The database says which blocks exist, so what a crashed worker left behind is never read.
    """

    def __init__(
        self, store: Store, prefix: str, names: Iterable[str] = (), cache: BlockCache | None = None
    ) -> None:
        self._store, self._prefix, self._cache = store, prefix, cache or BlockCache()
        self._blocks = set(map(Block.parse, names))

    def __getitem__(self, block: Block) -> Raster:
        if block not in self._blocks:
            raise KeyError(block)
        key = f"{self._prefix}{block}"
        if (raster := self._cache.get(key)) is None:
            raster = decode(self._store.get(key))
            self._cache.keep(key, raster)
        return raster

    def __setitem__(self, block: Block, raster: Raster) -> None:
        self._store.put(f"{self._prefix}{block}", encode(raster))
        self._cache.forget(f"{self._prefix}{block}")
        self._blocks.add(block)

    def __delitem__(self, block: Block) -> None:
        self._blocks.remove(block)

    def __contains__(self, block: object) -> bool:
        return block in self._blocks

    def __iter__(self) -> Iterator[Block]:
        return iter(sorted(self._blocks.copy(), key=lambda block: (block.row, block.column)))

    def __len__(self) -> int:
        return len(self._blocks)
