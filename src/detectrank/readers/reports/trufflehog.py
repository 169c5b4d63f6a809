"""TruffleHog 3's ``--json``. The fields that hold the secret are never read."""

from msgspec import field

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject


class _Place(JsonObject):
    file: str | None = None
    line: int | None = None


class _Metadata(JsonObject, rename="pascal"):
    data: dict[str, _Place] | None = None  # under the kind of source, such as Git


class _Line(JsonObject):
    """A finding, or a line of the log, where standard error went to the same file."""

    detector: str | None = field(default=None, name="DetectorName")
    verified: bool = field(default=False, name="Verified")
    metadata: _Metadata | None = field(default=None, name="SourceMetadata")
    level: str | None = None
    trufflehog_version: str | None = None


_NOWHERE = {"": _Place()}


def read(input_file: InputFile) -> list[ToolRun]:
    is_lines = input_file.opening == "{" and input_file.first_line is not None
    # jq leaves a list, or one object on several lines.
    lines = input_file.json_lines(_Line) if is_lines else input_file.json_objects(_Line)
    findings = [
        Finding(
            each.detector,
            confidence="verified" if each.verified else "unverified",
            file=place.file,
            line=place.line or None,
        )
        for each in lines
        if each.detector
        for place in ((each.metadata and each.metadata.data) or _NOWHERE).values()
    ]
    log = [each for each in lines if each.level]
    version = next((each.trufflehog_version for each in log if each.trufflehog_version), None)
    errors: list[str | None] = [None for each in log if each.level == "error"]
    return [ToolRun("TruffleHog", version, findings, errors=errors)]
