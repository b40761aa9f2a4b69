"""Opens what a phone saves, within limits that are checked before anything is decoded."""

import warnings
from io import BytesIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from trestle.refusals import Refusal

from .network import Grey

MAX_BYTES = 50_000_000
MAX_PIXELS = 26_000_000
MAX_JPEG_PIXELS = 70_000_000  # a plain JPEG is never held at its full size
WORKING_SIDE_PX = 1600  # more detail than this adds nothing
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")

# Our own limits are lower, and are checked as soon.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def open_photo(data: bytes) -> Grey:
    """Upright, in grey, and no larger than is useful."""
    if len(data) > MAX_BYTES:
        raise Refusal("too-large", f"The photo is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            _check_size(image)
            shrink = min(1, WORKING_SIDE_PX / max(image.size))
            size = max(1, round(image.width * shrink)), max(1, round(image.height * shrink))
            image.draft("L", size)  # a JPEG then decodes straight to a smaller size
            image.load()
            grey = _grey(image).resize(size, Image.Resampling.BILINEAR, reducing_gap=1.5)
            return np.asarray(_upright(grey, image.getexif().get(ExifTags.Base.Orientation)))
    except UnidentifiedImageError:
        raise Refusal("bad-photo", "That is not a JPEG, PNG, WebP or HEIC photo.") from None
    except Image.DecompressionBombError:
        raise _too_many(MAX_JPEG_PIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Refusal("bad-photo", "The file is damaged or cut short. Take it again.") from None


def _check_size(image: Image.Image) -> None:
    shrinks = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
    limit = MAX_JPEG_PIXELS if shrinks else MAX_PIXELS
    if image.width * image.height > limit:
        raise _too_many(limit)


def _too_many(limit: int) -> Refusal:
    sentence = f"The photo is over the limit of {limit // 10**6} megapixels. Take a smaller one."
    return Refusal("too-large", sentence)


def _upright(image: Image.Image, orientation: object) -> Image.Image:
    """No other tag is passed on, since one that is damaged could not be written again."""
    image.info = {}
    if isinstance(orientation, int):
        image.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(image)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits, which `convert` would clip
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("L")
