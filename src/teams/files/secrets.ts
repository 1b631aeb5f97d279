import { type Path, placeOf } from '../checks'

const PASSWORD = 'pass(?:word|wd|wort|phrase|code)|contraseña|mot de passe|senha|пароль|密码|パスワード'
const KEY = 'secret|token|key|bearer|密钥'
/** What is written in place of a secret, or is code. */
const STAND_IN =
  /^(?:[$<{[(]|0x|\w+:\/\/|[\w.]+[([]|(?:pass|password|secret|string|required|optional)$)|your|xxxx|\*\*\*|\.\.\./i

/** "password: …", "the key for staging is …" and "--token …". */
const labelled = (label: string, value: string): RegExp =>
  new RegExp(
    String.raw`(?:${label})(?:(?: (?:for|to|of) [^:=]{1,40}?)?["'*\`]{0,3}(?: {0,3}[:=]| is|是))?[ *"'\`]{0,5}(?<=[ *"'\`:=是])(${value})`,
    'gi',
  )

/** Each pattern's last group is the supposed secret. Every repeat is bounded, so a text costs no more than its length. */
const SIGNS: [what: string, pattern: RegExp][] = [
  ['a private key', /-----BEGIN ([A-Z ]{0,20}PRIVATE KEY)/g],
  // By its issuer's prefix.
  [
    'a key',
    /\b(?:[sr]k|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|xai|hf|gsk|npm|pplx|tvly|fc|shpat|dop)[-_](?=[\w-]{0,60}[a-zA-Z\d]{16})([\w-]{20,80})/g,
  ],
  [
    'a key',
    /\b(A[KS]IA[\dA-Z]{16}|AIza[\w-]{35}|eyJ[\w-]{10,200}\.eyJ|\d{8,10}:AA[\w-]{33}|hooks\.slack\.com\/services\/T\w{8}|discord\.com\/api\/webhooks\/\d{9})/g,
  ],
  // By its randomness. Within an address, such a text is more often a document's id.
  [
    'a key',
    /(?<![\w/.+%-])[\w.-]{0,20}?(?=(?:[a-zA-Z]{0,20}\d{1,9}[a-zA-Z]){3})(?=\w{0,40}[a-z])(?=\w{0,40}[A-Z])([a-zA-Z\d]{28})/g,
  ],
  ['a password', /:\/\/[^\s/:@]{0,100}:([^\s/@]{3,100})@/g],
  ['a password', /curl .{0,80}-u ["']?[^\s:]{1,100}:([^\s"']{4,100})/g],
  ['a password', labelled(PASSWORD, String.raw`(?=[^\s[\]]{0,60}(?:\d|[!@#%^&*]\w))[^\s"'\`]{6,60}`)],
  // Quotes, an equals sign or a line of its own give away one that is a plain word.
  [
    'a password',
    new RegExp(
      String.raw`(?:${PASSWORD})["'*]{0,2}(?:=["']?| ?[:=][* ]{0,3}(?:["'\`]|(?=\w{6,60}$))| is ["“])([^\s"'\`]{6,60})`,
      'gi',
    ),
  ],
  ['a key', labelled(KEY, String.raw`(?=[\w+/-]{0,60}\d)(?=\d{0,60}[a-z])(?=[\w+/-]{0,60}[a-z\d]{10})[\w+/-]{12,60}`)],
]

function signIn(line: string): string | undefined {
  const real = (found: RegExpMatchArray): boolean => !STAND_IN.test(found.at(-1) ?? '')
  return SIGNS.find(([, pattern]) => [...line.matchAll(pattern)].some(real))?.[0]
}

/** Where `value` holds text that looks like a key or a password. */
export function findSecrets(value: unknown, path: Path = []): string[] {
  if (typeof value === 'string') {
    const lines = path.at(-1)?.key === 'picture' ? [] : value.split('\n')
    return lines.flatMap((line, at) => {
      const what = signIn(line.normalize('NFKC').trim())
      return what ? `${placeOf(path)}, line ${at + 1}, looks like ${what}.` : []
    })
  }
  return Object.entries(value ?? {}).flatMap(([key, inner]) =>
    findSecrets(inner, [...path, { key: Array.isArray(value) ? Number(key) : key, value: inner }]),
  )
}
