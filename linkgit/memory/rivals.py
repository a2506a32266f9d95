"""Things of which a project picks one for a given job. A name that is not here can still be told by its capital."""

from functools import cache

# A line for each kind. `=` joins spellings of one thing, and `_` stands for a space.
_KINDS = """
tabs spaces
npm pnpm yarn bun
pip poetry uv pipenv conda pdm hatch pip-tools
postgres=postgresql=pg mysql mariadb sqlite mongodb=mongo dynamodb cassandra cockroachdb oracle sql_server clickhouse \
redis memcached valkey firestore timescaledb influxdb snowflake redshift bigquery databricks duckdb elasticsearch \
opensearch solr typesense meilisearch algolia kafka rabbitmq sqs nats pulsar kinesis pub/sub s3 gcs minio
maven gradle bazel cmake meson nx turborepo lerna
webpack vite esbuild rollup parcel turbopack rspack
jest vitest mocha jasmine pytest unittest nose rspec minitest junit testng
cypress playwright selenium puppeteer webdriverio
black ruff yapf autopep8 flake8 pylint
eslint biome oxlint tslint
mypy pyright pyre
python java kotlin golang rust ruby php scala elixir c# c++ typescript javascript swift objective-c dart perl lua
react vue angular svelte solidjs ember preact react_native flutter xamarin
django flask fastapi rails laravel nestjs fastify koa
redux zustand mobx jotai recoil
moment=moment.js date-fns dayjs=day.js luxon
tailwind sass=scss styled-components css_modules emotion
sqlalchemy prisma typeorm drizzle sequelize hibernate
axios httpx aiohttp urllib
aws gcp=google_cloud azure heroku vercel netlify hetzner digitalocean fly.io cloudflare cloudfront fastly akamai
kubernetes=k8s=eks=gke=aks ecs=fargate nomad lambda cloud_run
terraform opentofu pulumi cloudformation cdk ansible
github_actions circleci jenkins gitlab_ci travis buildkite teamcity
github gitlab bitbucket gitea
nginx apache caddy traefik haproxy envoy
airflow dagster prefect luigi cron celery sidekiq rq temporal dramatiq
datadog prometheus grafana new_relic honeycomb splunk loki cloudwatch sentry bugsnag rollbar
pagerduty opsgenie
jira asana trello youtrack github_issues confluence notion google_docs
slack discord mattermost
auth0 okta keycloak cognito
stripe adyen braintree paypal
sendgrid postmark mailgun ses twilio
rest graphql grpc soap websockets=websocket polling server-sent_events=sse
json yaml toml xml csv avro protobuf parquet msgpack
bcrypt argon2=argon2id scrypt pbkdf2
linux ubuntu debian alpine distroless
stdout stderr
big-endian little-endian
half-even half-up
i2c spi uart
freertos zephyr
gcc clang msvc
node=node.js deno
snake_case camelcase pascalcase kebab-case
squash=squash-merge=squashed=squash-merged=squashing rebase=rebased=rebasing merge_commit=merge_commits
offset cursor=keyset
master main trunk develop
single_quotes double_quotes
utc local_time
uuid=uuids ulid=ulids auto-increment=auto-incrementing=serial
jwt=jwts cookies=cookie
monorepo polyrepo
blue-green=blue/green canary rolling
true false
manually=manual=by_hand automatically=automatic=automated
synchronously=synchronous asynchronously=asynchronous
ascending descending
"""
_JOBS = (
    "redis memcached valkey",
    "clickhouse snowflake redshift bigquery databricks duckdb",
    "elasticsearch opensearch solr typesense meilisearch algolia",
    "kafka rabbitmq sqs nats pulsar kinesis pub/sub",
    "s3 gcs minio",
    "sentry bugsnag rollbar",
)
EXCLUSIVE = range(3)  # The kinds of which there is one, even if the job is not named.


@cache
def rivals() -> dict[str, tuple[int, str]]:
    """For each spelling in lower case: the number of its kind, and its usual spelling."""
    return {
        spelling.replace("_", " ") if spelling != "snake_case" else spelling: (kind, thing.partition("=")[0])
        for kind, line in enumerate(_KINDS.strip().split("\n"))
        for thing in line.split()
        for spelling in thing.split("=")
    }


def do_the_same_job(one: str, other: str) -> bool:
    """A project may use a database, a cache and a queue at once, though any of them can hold its sessions."""
    return all((one in job.split()) == (other in job.split()) for job in _JOBS)
