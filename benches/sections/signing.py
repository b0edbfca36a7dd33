"""Checking a signed manifest, beside plain BLAKE3 and OpenSSF's model_signing."""

import shutil
from pathlib import Path

from . import data
from .measure import figure, need, race, run, skip
from .warm import B3SUM_ON_ONE_CORE, under_xargs


def signed():
    """verify with only a signer: one warm file of 1 GiB, and the tree of 50,000"""
    need("b3sum", "ssh-keygen", "openssl")
    data.large()
    data.tree()
    if not Path("signer.pub").exists():
        run("ssh-keygen -q -t ed25519 -N '' -f signer")
    run("openssl ecparam -name prime256v1 -genkey -noout -out model.key")
    run("openssl ec -in model.key -pubout -out model.pub")
    for path, b3sum, target in [("large", "b3sum large", 0.95), ("tree", under_xargs(B3SUM_ON_ONE_CORE), 1.1)]:
        data.tag(path, "--sign signer", "signed.brwsum")
        verify = "brwsum verify signed.brwsum --signer signer.pub"
        theirs, ours = race(15, b3sum, verify)
        figure(f"{path}, as fast as b3sum", theirs / ours, at_least=target)
        if not shutil.which("model_signing"):
            skip("model_signing", "not installed")
            continue
        run(f"model_signing sign key {path} --private_key model.key --signature model.sig")
        theirs, ours = race(3, f"model_signing verify key {path} --public_key model.pub --signature model.sig", verify)
        figure(f"{path}, as fast as model_signing", theirs / ours)
