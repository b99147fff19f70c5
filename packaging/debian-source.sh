# debian_source NAME unpacks a Debian source package into the current folder. It comes from the
# machine's own mirrors, by lists in $CACHE that the system does not share.
debian_source() {
    if [ ! -f "$CACHE/apt/updated" ]; then
        mkdir -p "$CACHE/apt/lists/partial"
        keys=/usr/share/keyrings/debian-archive-keyring.gpg
        apt-get indextargets --format "deb-src [signed-by=$keys] \$(REPO_URI) \$(RELEASE) main" \
            'Origin: Debian' | sort -u >"$CACHE/apt/sources.list"
        with_own_lists update
        touch "$CACHE/apt/updated"
    fi
    with_own_lists source "$1"
}

with_own_lists() {
    apt-get -qq -o Dir::Etc::SourceList="$CACHE/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$CACHE/apt/lists" -o Dir::Cache="$CACHE/apt" "$@"
}
