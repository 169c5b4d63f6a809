"""Packages, however tools and people name them."""

from functools import lru_cache

from detectrank.model.scan import ANY_PACKAGE, Case, Package

# What Grype, Trivy, OSV and Snyk call each type of package URL, where that is not its own name.
_OTHER_NAMES = {
    "apk": "alpine wolfi chainguard",
    "cargo": "rust-crate crates.io rustbinary",
    "composer": "php-composer packagist composer-vendor",
    "deb": "debian ubuntu",
    "gem": "rubygems bundler gemspec ruby",
    "golang": "go go-module gomod gobinary gomodules golangdep govendor",
    "maven": "java java-archive jenkins-plugin jar pom gradle sbt",
    "npm": "node-pkg yarn pnpm bun javascript",
    "nuget": "dotnet dotnet-core packages-props paket",
    "pypi": "python pip pipenv poetry uv python-pkg",
    "rpm": "redhat rhel centos rocky alma almalinux amazon amzn oracle ol fedora sles photon",
}
_TYPES = {name: kind for kind, names in _OTHER_NAMES.items() for name in (kind, *names.split())}
_SYSTEM = ("alpm", "apk", "deb", "rpm")  # whose namespace is a vendor, and no part of the name


@lru_cache(maxsize=256)
def ecosystem_of(word: str | None) -> str | None:
    """Return the type of package URL for "PyPI", "go-module" or "Debian:12", if it is known."""
    return _TYPES.get("".join((word or "").partition(":")[0].split()).lower())


@lru_cache(maxsize=65536)
def package_in(url: str | None) -> Package | None:
    """Return the package that a package URL names, or None if this is no such URL."""
    from packageurl import PackageURL

    try:
        # An advisory holds for every subpath, and of the qualifiers only an epoch matters.
        bare = url if "epoch=" in (url or "") else (url or "").partition("?")[0]
        parts = PackageURL.from_string(bare or "")
    except ValueError:
        return None
    name, version = parts.name, parts.version
    if parts.namespace and parts.type not in _SYSTEM:
        name = f"{parts.namespace}{':' if parts.type == 'maven' else '/'}{name}"
    if version and isinstance(parts.qualifiers, dict) and ":" not in version:
        version = ":".join(filter(None, (parts.qualifiers.get("epoch"), version)))
    return Package(name, version, ecosystem_of(parts.type))


def package_case(package: Package, advisories: tuple[str, ...], vulnerable: bool) -> Case:
    """Return a case that is named after what it is about, with its ecosystem as its category."""
    name = advisories[0] if package.name == ANY_PACKAGE else f"{advisories[0]} in {package}"
    category = package.ecosystem or "packages"
    return Case(name, vulnerable, category, package=package, advisories=advisories)
