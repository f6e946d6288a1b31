"""How the store compresses what it keeps."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdError = zstd.ZstdError


def compressed(content: bytes, level: int = 3) -> bytes:
    """With a checksum, so that a torn or altered copy fails with a ZstdError."""
    parameter = zstd.CompressionParameter
    options: dict[int, int] = {parameter.compression_level: level, parameter.checksum_flag: 1}
    return zstd.compress(content, options=options)


def decompressed(packed: bytes) -> bytes:
    """Several times quicker for a small text than the library's function, which reads a stream."""
    content = (reader := zstd.ZstdDecompressor()).decompress(packed)
    if not reader.eof:
        raise ZstdError("it is cut short")
    return content
