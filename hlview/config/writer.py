"""Changes the user's configuration file."""

import os
import shutil

import tomlkit
import webencodings

from hlview.config.files import config_path
from hlview.errors import UsageError


def save_theme(name: str) -> None:
    """Makes `name` the default. The rest of the file stays as it is, and a crash leaves the old file whole."""
    path = os.path.realpath(config_path())
    draft = f"{path}.{os.getpid()}"
    try:
        stored = b""
        if os.path.exists(path):
            with open(path, "rb") as file:
                stored = file.read()
        text, encoding = webencodings.decode(stored, "utf-8", errors="surrogateescape")
        byte_order_mark = stored.removesuffix(text.encode(encoding.name, "surrogateescape"))
        document = tomlkit.parse(text)
        if "theme" in document:
            document["theme"] = name
            text = tomlkit.dumps(document)
        else:
            text = tomlkit.dumps({"theme": name}).replace("\n", "\r\n" if "\r\n" in text else "\n") + text
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(draft, "wb") as file:
            file.write(byte_order_mark + text.encode(encoding.name, "surrogateescape"))
            file.flush()
            os.fsync(file.fileno())
        if stored:
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except (OSError, ValueError) as error:
        if os.path.exists(draft):
            os.remove(draft)
        raise UsageError(f"{path}: not saved: {error}") from None
