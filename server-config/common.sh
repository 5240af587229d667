# Read by each server's run script, whose arguments it takes.
set -eu

if [ $# -lt 3 ]; then
  echo "Usage: $0 INSTALLATION WAR FOLDER [the server's own options]" >&2
  exit 2
fi
: "${CONNECTA_CONFIG:?must name the configuration file}"
: "${CONNECTA_JDBC_URL:?must name a PostgreSQL database}" "${CONNECTA_JDBC_USER:?}" "${CONNECTA_JDBC_PASSWORD:?}"

# A server may keep the database's password among its working files.
umask 077
mkdir -p "$3"
here=$(realpath "$(dirname "$0")")
installation=$(realpath "$1")
war=$(realpath "$2")
folder=$(realpath "$3")
shift 3
CONNECTA_CONFIG=$(realpath "$CONNECTA_CONFIG")
export CONNECTA_HOST="${CONNECTA_HOST:-127.0.0.1}" CONNECTA_PORT="${CONNECTA_PORT:-8787}"

# The server's pool needs a PostgreSQL driver of its own, and the WAR has one to copy.
copy_driver() {
  unzip -p "$war" 'WEB-INF/lib/postgresql-*.jar' >"$1/postgresql.jar"
}
