"""A baseline of detect-secrets, audited or not. The hashes of the secrets are never read."""

from detectrank.model.scan import Finding, ToolRun
from detectrank.readers.input_file import InputFile, JsonObject


class _Secret(JsonObject):
    type: str
    line_number: int | None = None  # a --slim baseline has none
    is_verified: bool = False
    is_secret: bool | None = None  # a person's verdict


class _Baseline(JsonObject):
    results: dict[str, list[_Secret]]
    version: str | None = None


def read(input_file: InputFile) -> list[ToolRun]:
    baseline = input_file.json(_Baseline)
    findings = [
        Finding(
            each.type,
            confidence="verified" if each.is_verified else "unverified",
            status="suppressed" if each.is_secret is False else None,
            file=file,
            line=each.line_number or None,
        )
        for file, secrets in baseline.results.items()
        for each in secrets
    ]
    return [ToolRun("detect-secrets", baseline.version, findings)]
