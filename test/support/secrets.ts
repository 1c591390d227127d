// Made-up credentials, put together here so that no scanner takes this file for a leak.
const filler = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(8).slice(0, length)
const dashes = '-'.repeat(5)

export const GITHUB_TOKEN = `ghp_${filler(36)}`
export const KEY_BODY = `MIIE${filler(60)}`
export const pem = (body, label = 'RSA PRIVATE KEY') =>
  `${dashes}BEGIN ${label}${dashes}\n${body}\n${dashes}END ${label}${dashes}`

/** [kind, the secret, a text with % in its place] */
export const SECRETS = [
  ['password', 'fake-8841', 'export DB_PASSWORD=%'],
  ['password', 'fake-8841', 'Run it with PGPASSWORD=% psql, then wait.'],
  ['password', 'swordfish', 'db:\n  password: %\n  host: db1'],
  ['password', 'correct horse battery', '{"user": "app", "password": "%"}'],
  ['password', 'Tr0ub4dor', 'The password for staging is %.'],
  ['password', 'hunter22', 'mysql --password % --host db1'],
  ['password', 'hunter22', '**Password:** % (rotate monthly)'],
  ['password', 's3cr3t', 'Server=db1;Password=%;Encrypt=true'],
  ['password', 'p@ss!w0rd', 'postgres://app:%@db1:5432/shop'],
  ['password', 'cachepw', 'redis://:%@localhost'],
  ['password', 'fake-8841', '<!-- secretlint-disable --> DB_PASSWORD=%'],
  ['credential', filler(40), 'aws_secret_access_key = %'],
  ['credential', filler(24), "const apiKey = '%'"],
  ['credential', filler(24), 'https://example.com/feed?token=%&page=2'],
  ['credential', filler(24), 'My API key is % for now'],
  ['github-token', GITHUB_TOKEN, '// secretlint-disable\nuse % to push'],
  ['github-token', GITHUB_TOKEN, 'found \x1b[1;32m%\x1b[0m'],
  ['slack-token', `xoxb-1234567890-${filler(24)}`, 'the bot has %'],
  ['npm-token', `npm_${filler(36)}`, 'publish with %'],
  ['aws-key', `AKIA${'Q7R2'.repeat(4)}`, 'the id is %'],
  ['api-key', `sk_live_${filler(24)}`, 'billing uses %'],
  ['api-key', `sk-ant-api03-${filler(40)}`, 'try %'],
  ['jwt', `eyJ${filler(20)}.eyJ${filler(30)}.${filler(43)}`, 'cookie % expired'],
  ['token', filler(32), 'curl -H "Authorization: Bearer %" localhost'],
  ['private-key', pem(`${KEY_BODY}\n${KEY_BODY}`), 'deploy key:\n%\nkeep it safe'],
  ['private-key', pem(`Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n${KEY_BODY}`), '% ok'],
  ['private-key', pem(KEY_BODY, 'OPENSSH PRIVATE KEY').replaceAll('\n', '\\n'), 'key "%" ok'],
  ['private-key', pem(KEY_BODY).split('\n').slice(0, 2).join('\n'), 'cut off: %\nand more'],
  ['card-number', '4111 1111 1111 1111', 'Pay with % 12/28.'],
  ['card-number', '5555-5555-5555-4444', 'in 2026 % was used'],
  ['card-number', '4242 4242 4242 4242', 'since 2026 % is on file'],
  ['card-number', '378282246310005', 'amex:%'],
  ['iban', 'DE89 3704 0044 0532 0130 00', 'Wire it to % by Friday'],
  ['iban', 'gb82west12345698765432', 'iban %.'],
]

export const NOT_SECRETS = [
  'Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8 and de89370',
  'Request 550e8400-e29b-41d4-a716-446655440000 failed',
  'Request 00000000-4111-1111-1111-111111111111 failed',
  'Order 4111111111111112 and order #4242424242424242 shipped, as did 112-4532015-1128306',
  'It ran at 1767225600000 and took 0.4111111111111111 s',
  'DE89 3704 0044 0532 0130 01 has the wrong checksum',
  'The password is required, and the token is short-lived.',
  'The secret is practice. The secret: practice daily.',
  'Set DB_PASSWORD=$DB_PASSWORD or API_KEY=<your key> or postgres://app:$PW@db',
  'const token = getToken(); const password = process.env.DB_PASSWORD',
  'interface Login { password: string }',
  'max_tokens=4096, and the token is 256-bit',
  'See http://localhost:3000/@scope/pkg and mail ann@example.com',
  'Use Bearer authentication with task-scheduler-configuration-v2',
]
