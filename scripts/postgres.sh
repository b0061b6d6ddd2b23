# shellcheck shell=bash
# A PostgreSQL for the tests, which lasts as long as the script that sources this. Needs packages.sh.

# Debian keeps the server's programs off the PATH.
postgres_programs() {
    local initdb
    initdb=$({ command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb'; } | sort -V | tail -n 1)
    [[ -n $initdb ]] && dirname -- "$initdb"
}

# PostgreSQL refuses to run as root.
as_postgres_owner() {
    if [[ $(id -u) == 0 ]]; then
        (cd / && PATH=$PATH:/usr/sbin:/sbin runuser -u nobody -- "$@")
    else
        "$@"
    fi
}

stop_postgres() {
    as_postgres_owner "$postgres_bin/pg_ctl" stop --pgdata "$postgres_folder/data" --mode immediate --silent || true
    rm -rf -- "$postgres_folder"
}

# It listens only on a socket in a private folder, so it needs no port and no password.
start_postgres() {
    if ! postgres_bin=$(postgres_programs); then
        is_debian && die "PostgreSQL's initdb was not found."
        say "PostgreSQL was not found, so the storage tests run only on SQLite."
        return
    fi
    # A socket's path must be short, and root's own TMPDIR may be closed to others.
    postgres_folder=$(mktemp -d /tmp/chagok-postgres.XXXXXX)
    trap stop_postgres EXIT
    [[ $(id -u) != 0 ]] || chown nobody "$postgres_folder"
    as_postgres_owner "$postgres_bin/initdb" --pgdata "$postgres_folder/data" --username chagok --auth trust \
        --encoding UTF8 --no-locale --no-sync >/dev/null
    as_postgres_owner "$postgres_bin/pg_ctl" start --pgdata "$postgres_folder/data" --log "$postgres_folder/log" --silent \
        --options "-c listen_addresses='' -c unix_socket_directories=$postgres_folder -c port=5432"
    export CHAGOK_TEST_POSTGRES="postgres://chagok@localhost:5432/postgres?host=$postgres_folder"
}
