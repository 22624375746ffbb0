"""Starts a Ray on this machine that contacts nothing outside it."""

import contextlib
import logging
import os
import site
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import ray
from ray._private import ray_constants, services


def would_start(address: str | None) -> bool:
    """Whether `ray.init(address)` would start a cluster, and not join one."""
    address = address or os.environ.get("RAY_ADDRESS") or None
    return address == "local" or (address is None and services.get_ray_address_from_environment("auto", None) is None)


@contextlib.contextmanager
def local_ray() -> Iterator[dict[str, str]]:
    """Gives the environment variables that a worker's program must have back."""
    with tempfile.TemporaryDirectory(prefix="editgauge-ray-") as home:
        # Even with its reports off, Ray's head asks the clouds' metadata services where it is, unless this file says.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        restored = {"HOME": str(Path.home())}
        variables = {
            "HOME": home,
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_USAGE_STATS_ENABLED": "0",
            ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0",
        }
        # Without clusters it stays on the loopback address, and seeks no route to a public one.
        with mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False):
            try:
                with mock.patch.dict(os.environ, variables):
                    # It would ask the same services about a TPU.
                    ray.init("local", include_dashboard=False, resources={"TPU": 0}, logging_level=logging.ERROR)
                yield restored
            finally:
                ray.shutdown()
