"""Model-labelled cases that the detectors are tuned to."""

_KEY = "PRIVATE" + " KEY"

SECRETS = {
    "vendor tokens": (
        """
        sk-ant-api03-{u93}AA sk-ant-oat01-{u93}AA sk-ant-admin01-{u93}AA sk-proj-{u74}T3BlbkFJ{u74}
        sk-svcacct-{u74}T3BlbkFJ{u74} sk-or-v1-{h64} hf_{a34} gsk_{b52} xai-{b80} pplx-{b48} r8_{b37}
        nvapi-{u64} csk-{l48} tgp_v1_{u43} pcsk_{b6}_{b62} lsv2_pt_{h32}_{h10} tvly-dev-{b32} fw_{b24}
        AIzaSy{u33} GOCSPX-{u28} ya29.a0{u140} {b3}8Q~{u34} dop_v1_{h64} dapi{h32} hvs.{u90}
        {b14}.atlasv1.{b67} fm2_{s120} nfp_{b36} rnd_{b28} tskey-auth-{b12}CNTRL-{b33} dp.st.prd.{b43}
        pul-{h40} ghp_{b36} gho_{b36} ghs_{b36} github_pat_11{b20}_{b59} glpat-{u20} glrt-{u20}
        gldt-{u20} ATATT3xFfGF0{u171}={h8} ATBB{b24}{h8} CCIPAT_{b22}_{h40} bkua_{h40}
        npm_{b36} pypi-AgEIcHlwaS5vcmc{u140} rubygems_{h48} dckr_pat_{u27} cio{b32} oy2{l43} AKCp8{b68}
        sk_live_51{b97} rk_live_51{b97} whsec_{b32} sq0csp-{u43} EAAA{u60} shpat_{h32}
        access_token$production${l16}${h32} pdl_live_apikey_{l26}_{b22}_{b3}
        sbp_{h40} sb_secret_{u31} pscale_tkn_{u43} pscale_pw_{u43} napi_{l64} AVNS_{u19} xau_{b33}
        sntrys_{json}_{s43} sntryu_{h64} glsa_{b32}_{h8} glc_{json}{s60}= NRAK-{c27} dt0c01.{c24}.{c64}
        phx_{b47} sqp_{h40} xoxb-{d13}-{d13}-{b24} xapp-1-A{c10}-{d13}-{h64} SG.{u22}.{u43}
        re_{b8}_{b24} lin_api_{b40} ntn_{d11}{b35} PMAK-{h24}-{h34}
        """,
        """
I reran the import with § and it finished in about four minutes.
Staging is still on §, so switch it before Friday.
The one that works is `§`; the other returns 403.
Left off here: pasted § into the dashboard but have not pressed save.
- Next session should use § for the nightly job.
- [ ] Move `§` out of the deploy script
- [x] Replaced the expired one with §.
| staging | § | added last week |
| CI | `§` | read and write |
| 3 | worker |§|
$ ./scripts/publish.sh § --dry-run
echo "§" | ./bin/login --stdin
printf '%s' '§' > ~/.config/acme/current
export UPSTREAM=§
```sh¶cd services/billing¶./smoke.sh §¶```
`client = Client("§")` is enough to reproduce it.
The log ends with: request rejected for § (quota exceeded)
> Use § until the team account is ready.
**Production:** §
The user sent this in chat:¶¶§¶¶I have not tried it yet.
Both workers share one value (§), which explains the rate limiting.
3. When the installer prompts, enter § and accept the defaults.
Found "§" hard-coded in scripts/backfill.py, line 42.
§ is the new one, created this morning.
The config now reads {"region": "eu", "value": "§"}.
providers:¶  primary: §¶  timeout: 30
Open question: does § also cover the second project?
Tried again after the rotation — § — and got a 200.
""",
    ),
    "unknown vendors": (
        """
        {b24} {b28} {b32} {b40} {b48} {b64} {u32} {u43} {u64} {s43}= {s86}== {l32} {l40} {a32} {c32}
        qv_{b32} zmk_live_{b28} orb-{u40} tlx_prod_{l36} kst1.{b20}.{b32} NBX-{c32} wv2_{b8}_{b40}
        {word}_sk_{b30} {word}-{b36} drft_pat_{u44} v1.{u48} {b12}:{b32} HX{b38}
        """,
        """
The geocoder accepts § now, so the backfill can go ahead.
I signed in to the vendor's API with § and pulled last month's invoices.
Support issued us § after the old one was revoked.
Use `§` to get past the 401 on the sandbox.
Production still authenticates with §.
- Rotate § once the migration is done.
- [ ] Put `§` in the vault and delete it from this note
- Mail relay: § (full access, expires in June)
| shipping API | § | read and write |
| prod | `§` | do not share |
$ acmectl login §
echo § | acmectl login --stdin
./sync.sh --as § --host api.example.com
export VENDOR_ACCESS=§
```sh¶acmectl connect api.example.com §¶acmectl pull --all¶```
`Gateway("§").connect()` succeeds from the bastion.
The portal showed this once and will not show it again:¶¶§
> Here is yours: §. Keep it out of the repo.
**Admin access:** §
2. Paste § at the login prompt.
§ grants write access to every bucket, so be careful with it.
The gateway rejects anonymous calls; with ours (§) it answers normally.
I revoked the old one and generated §, which the worker now uses.
Anyone holding § can trigger a deploy.
We sign the webhooks with § on both sides.
For the partner feed, log in with § instead of the shared account.
""",
    ),
    "labelled keys": (
        "{h32} {h32} {h40} {h48} {h64} {uuid} {uuid} {b20} {b32} {b40} {u43} {s40} {s43}= {l24} {l32}",
        """
The API key for staging is §.
I generated a new webhook secret, §, and saved it in the dashboard.
Use the token `§` for the metrics endpoint.
The client secret was rotated to § on Tuesday.
§ is the admin API key; the read-only one does not work for this.
Our signing secret (§) is the same in both regions.
Set the access token to "§" and restart the worker.
The key for the weather service is now §
- **API key:** `§`
- Deploy token: §
- Refresh token for the sync account: §
New encryption key:¶¶```¶§¶```
| Datadog API key | § |
| Service | Token |¶| --- | --- |¶| search | `§` |
DD_API_KEY=§
export TWILIO_AUTH_TOKEN="§"
AWS_SECRET_ACCESS_KEY=§
JWT_SECRET='§'
MEILI_MASTER_KEY=§ docker compose up -d
SECRET_KEY_BASE = "§"
oauth:¶  client_secret: §
{"apiKey": "§", "region": "eu"}
Authorization: Bearer §
curl -H "X-Api-Key: §" https://api.example.com/v2/orders
curl -H 'Authorization: Token §' https://tracker.example.com/api/issues/
Send `Ocp-Apim-Subscription-Key: §` with every request.
The feed is at https://data.example.com/v1/export?format=csv&api_key=§
See [the report](https://reports.example.com/daily?access_token=§) for the totals.
acmectl deploy --token § --env prod
python scripts/upload.py --api-key=§ dist/
gh secret set DEPLOY_TOKEN --body "§"
kubectl create secret generic mailer --from-literal=api-key=§
npm config set //registry.example.com/:_authToken §
client = Search(host="search.example.com", api_key="§")
""",
    ),
    "passwords": (
        """
        {Word}{d4}! {Word}{Word}{d2} {Word}-{Word}-{d3} {word}{d4} {word}-{word}-{word}-{word}
        {Word}_{word}{d2} {Word}{d2}!{Word} {Word}2025! {word}.{Word}.{d2} {b12} {b16} {b20} {l10}
        {b6}!{b7} {b5}*{b4}_{b5} {l6}-{b6}-{l6} {Word}${d3} {word}{word}{d1} Adm1n{Word}!
        """,
        """
The database password is §.
I reset the admin password to `§` so the tests can sign in.
Log in as admin with password § and open the billing tab.
The password for the staging dashboard is "§".
Root's password on the build box is now §
The backup archive is encrypted; its passphrase is §.
Use § as the password when the VPN client asks.
The QA login is qa@example.com / §
Credentials for Grafana: admin / `§`
Changed the replica's password from the default to §, then restarted it.
Test account (user `demo`, password `§`) has the owner role.
**Password:** §
- **DB password**: `§`
- **User:** deploy¶- **Pass:** §
- Wi-Fi password in the lab: §
user: reports, pw: §
| Password | § |
| Service | User | Password |¶| --- | --- | --- |¶| Postgres | app | § |
| SMTP password | `§` | set last week |
POSTGRES_PASSWORD=§
export DB_PASS='§'
SMTP_PASSWORD="§"
spring.datasource.password=§
database:¶  user: app¶  password: §
{"username": "admin", "password": "§"}
DATABASE_URL=postgres://app:§@db.example.com:5432/orders
The cache is at `redis://:§@cache.example.com:6379/0`.
Connect with mongodb+srv://reports:§@cluster0.example.com/analytics
git clone https://deploy:§@git.example.com/ops/infra.git
Server=sql.example.com;Database=crm;User Id=sa;Password=§;
PGPASSWORD='§' psql -h db.example.com -U app orders
mysql -h db.example.com -u root -p'§' shop
curl -u 'admin:§' https://search.example.com/_cluster/health
sshpass -p '§' ssh deploy@build.example.com
docker login registry.example.com --username ci --password '§'
redis-cli -h cache.example.com -a '§' ping
ALTER USER app WITH PASSWORD '§';
keytool -list -keystore release.jks -storepass '§'
""",
    ),
    "private keys": (
        "MIIE{s60} MIIC{s60} {s64}",
        "\n".join(
            [
                f"-----BEGIN RSA {_KEY}-----¶§¶{{s64}}¶{{s42}}==¶-----END RSA {_KEY}-----",
                f"For deploys:¶```¶-----BEGIN OPENSSH {_KEY}-----¶§¶{{s70}}¶-----END OPENSSH {_KEY}-----¶```",
                f'"private_key": "-----BEGIN {_KEY}-----\\n§\\n{{s64}}\\n-----END {_KEY}-----\\n"',
                f"tls:¶  key: |¶    -----BEGIN EC {_KEY}-----¶    §¶    {{s64}}¶    -----END EC {_KEY}-----",
                f"-----BEGIN PGP {_KEY} BLOCK-----¶¶§¶{{s64}}¶={{s4}}¶-----END PGP {_KEY} BLOCK-----",
                f"The app signs with -----BEGIN {_KEY}----- § {{s64}} -----END {_KEY}----- for now.",
            ]
        ),
    ),
}

_LOOK_ALIKES = """
Fixed in commit {h40}; the branch is ready for review.
Reverted `{h7}` because it broke token refresh.
The password reset fix landed in {h12}.
git diff {h40}..HEAD -- services/auth
- uses: actions/checkout@{h40}
See https://git.example.com/platform/api/blob/{h40}/auth/tokens.py#L40-L62
sha256: {h64}
The image is registry.example.com/api@sha256:{h64}
| release.tar.gz | {h64} | 14 MB |
The MD5 of the export is {h32}, the same as yesterday.
"integrity": "sha512-{s86}=="
The lockfile has h1:{s43}= for that module.
Host key fingerprint is SHA256:{s43}
The release is signed by the GPG key with fingerprint {h40}.
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{s43} deploy@example.com
ETag: "{h32}"
The CI cache key is linux-node20-{h40}.
Job {uuid} failed on the second retry.
TENANT_ID={uuid}
The row's primary key is {uuid}.
Idempotency-Key: {uuid}
The OAuth client id is {uuid}; the secret lives in the vault.
KMS key id: {uuid}
Scratch output is in /tmp/runs/{uuid}/results.json
traceparent: 00-{h32}-{h16}-01
The review thread is PRRT_kwDO{b12} on pull request PR_kwDO{b12}.
Comment node id: `IC_kwDO{u16}`
Quote request id req_{b24} when you write to support.
The reply msg_01{b22} stopped at the token limit.
Completion chatcmpl-{b29} came back empty.
Customer cus_{b14} was charged twice for pi_{b24}.
STRIPE_PRICE_ID=price_{b24}
Rolled back to deployment dpl_{b28}.
Instance i-{h17} is in subnet-{h17}.
Event 01J{c23} was delivered twice.
Pod token-service-{l10}-{l5} is in CrashLoopBackOff.
The bundle is dist/assets/index-{u8}.js after the rebuild.
Built from /nix/store/{l32}-python3-3.12.4/bin/python
The design is at https://docs.example.com/document/d/{u44}/edit
Notes: https://wiki.example.com/Secret-Rotation-Runbook-{h32}
https://ci.example.com/platform/api/actions/runs/{d11}/job/{d11}
https://example.com/blog/2025/03/how-we-rotate-api-keys-without-downtime?utm_source=newsletter
Edit packages/web/src/components/settings/ApiKeyManagementPanel/index.test.tsx next.
The migration is db/migrate/20250314093012_add_password_digest_to_service_accounts.rb
`AbstractOAuth2AuthorizationCodeTokenResponseClient` is where the retry belongs.
Renamed {Word}{Word}TokenRefreshCoordinator to {Word}SessionManager.
TestParseX509CertificateWithSHA256AndRSA2048 is flaky on arm64.
test_password_reset_token_expires_after_24_hours still fails.
Picked up task-{word}-{word}-migration-follow-up-{d4} from the queue.
Branch: task-20250611-fix-disk-usage-alerts-for-workers
The risk-assessment-for-third-party-integrations page needs an owner.
Blocked on task-{h32}.
All endpoints use Bearer tokens.
We moved from Basic authentication to Bearer authentication last sprint.
Authorization: Bearer <access token>
curl -H "Authorization: Bearer $ACCESS_TOKEN" https://api.example.com/v1/me
API_KEY=<your key>
OPENAI_API_KEY=your-api-key-here
export ANTHROPIC_API_KEY="sk-ant-..."
GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
DB_PASSWORD=${DB_PASSWORD}
export VAULT_TOKEN=$(cat ~/.vault-token)
POSTGRES_PASSWORD_FILE=/run/secrets/postgres_password
DATABASE_URL=postgres://app:<password>@db.example.com:5432/orders
The URL has the form redis://USER:PASSWORD@HOST:PORT.
api_key = os.environ["SEARCH_API_KEY"]
password = getpass.getpass()
const token = await getAccessTokenSilently();
client_secret = var.oauth_client_secret
secretName: payments-api-tls-production
PASSWORD_MIN_LENGTH=12
MAX_OUTPUT_TOKENS=16384
TOKEN_URL=https://auth.example.com/oauth2/token
Set HF_TOKEN and AWS_SECRET_ACCESS_KEY in the CI settings before the first run.
The password is stored in 1Password under "Staging database".
The password is hashed with Argon2id before it is saved.
The admin password was rotated on 2025-03-14.
The old password is incorrect, so ask the on-call engineer for a reset.
**Password:** see the team vault
- **API key:** not issued yet
password: ********
SESSION_SECRET=[REDACTED]
| Password | required | at least 12 characters |
| Variable | Purpose |¶| --- | --- |¶| `SLACK_BOT_TOKEN` | posts the daily summary |
The token is short-lived and is refreshed by the sidecar.
The secret is named prod/payments/stripe-webhook-signing in Secrets Manager.
Classic GitHub tokens start with `ghp_` and fine-grained ones with `github_pat_`.
The private key is at ~/.ssh/id_ed25519 and never leaves the laptop.
Generate a secret with `openssl rand -hex 32`.
docker login registry.example.com --username ci --password-stdin
mysql -h db.example.com -u root -p shop
mkdir -p build/{word}{d2} && docker run -p 8080:80 -u 1000:1000 web
The tokenizer is sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.
Key decision: keep password-based sign-in until the SSO rollout ends.
"""

# Kinds of text that real notes hold: patterns, "pass" as a word, public ids, globs and cut-off examples.
_FROM_NOTES = r"""
Authorization: Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...
"token": "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIi..."
ANTHROPIC_API_KEY=sk-ant-api03-...
OPENAI_API_KEY=sk-proj-abc123…
The key ends in …a1b2 and starts with sk-ant-api03-AbCd...
token: ghp_{b6}...{b4}
All 120 tests pass: v2.3.1-rc1 is tagged
Second pass: refactor2 done
Root cause found; tests pass `test_auth2`.
| API tests | PASS | Retry3Times works |
| Check | Pass |¶|--|--|¶| a | Module2Loader |
User tests pass `$x.y` and login tests pass 42/42 (3.2s)
Login flow verified: PASS - Chrome120
Session ID: {uuid}
session_id: {uuid}
Resume with `claude --resume {uuid}` using the token budget
sessionId={uuid}
Agent session_01{b22} finished
https://claude.ai/code/session_01{b22}
Token count: 120k/200k
Tokens: input=1200, output=300
token: 128k-context
The key: use Float32Array everywhere
Key fix: {h40}
Auth: OAuth2+PKCE
Auth: NextAuth.js v5
Secret scanning: gitleaks-v8.18
Password: min 8 chars, 1 uppercase
Password regex: ^(?=.*[A-Z])(?=.*\d).{8,}$
password: z.string().min(8)
password: hashedPassword,
const token = await getToken({ req })
token = request.headers.get("Authorization")
secret: process.env.JWT_SECRET!
api_key=settings.OPENAI_API_KEY,
.gitignore has *.key, *.pem, secrets/*, *token*
Files: `**/secrets/**`, `.env*`, `*_key`
grep -rE 'password\s*=' src
sed 's/token=[^&]*/token=X/'
Login: feat/login-v2 merged as {h7}
Fixed login: {h40}
account: {h32}
Cloudflare account id `{h32}`; zone {h32}
Stripe publishable key pk_test_{b24}
Supabase project ref {l20}
Figma file key {b22}
Primary key: {uuid}
YouTube {u11}, channel UC{u22}
Run 1234567890 of workflow wf_{b20}
Linear issue {uuid}, Notion page {h32}
Vercel dpl_{b28} is live
Clerk user_2{b26} and org_2{b26}
Key files: `src/auth/oauth2.ts`, `lib/s3.ts`
Key: Ctrl+Shift+F12
password = "<%= ENV['X'] %>"
The bypass: pass=1/2 and multi-pass: 2x
TOKEN=$(gh auth token)
secret: my-app-tls-v2
API key: (set in Vercel)
API_KEY=abc123
password: n/a
| Password | bcrypt(12) |
| Token | Expires in 24h |
| token | `string\|null` |
Passed: credentials: 'include'
pwd: /home/dev/project2
BUNDLE_BUILD__NOKOGIRI=--use-system-libraries
BUNDLE_MIRROR__ALL=https://mirror.example.com
bundle config mirror.https://rubygems.org https://gems.example.com
run wandb login first
The linter flags `(apikey|passwd)=[^;]+` in query strings.
It looks for (secret|password)\s*=\s*"[^"]+" in each diff
| Loads the module | [PASS] | DeployHelpers.psm1 imports |
| Rebased | **PASS** | Only `{h9}..{h9}` is new |
For the new option, pass `$repo.owner` along.
It is built with style_gate_pass=result today.
The dead links were identified by linkcheck-cli2.
Invite codes draw on `23456789ABCDEFGHJKLMNPQRSTUVWXYZ`.
The nightly job `sched_01{b22}` is paused.
"sessionId": "{uuid}"
$token = "$prefix-build-$BuildNumber"
Usage: config &lt;key&gt;=&lt;text&gt;
Rejected: `../../etc/passwd`, `..\Users\Admin2`
["*token*", "*password*"]
Searched with `git grep -e "token" -- ':(glob)**'`
UV_PUBLISH_PASSWORD=pypi-... uv publish
SSH key: `C:\Users\dev\.ssh\id_ed25519`
if (!authToken || !senderPhoneNumber) return
| Touch targets | Pass | The checkbox is 44x44px |
Badges are identified by "Team Template" in the list
POSTGRES_USER=catalog POSTGRES_PASSWORD=catalog
$API_TOKEN = $kvLine.Substring($kvLine.IndexOf("=")+1)
UpdaterPublicEDKey={s43}=
SIGNING_KEY={b10}<redacted>
`NOTARY_PASSWORD=present|missing`
It looks for:¶-----BEGIN <key>-----¶and nothing else
""".replace("<key>", _KEY)

CLEAN = _LOOK_ALIKES.rstrip() + _FROM_NOTES
