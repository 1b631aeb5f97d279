import { type Path, placeOf } from '../checks'

const PASSWORD = /pass(?:word|wd|wort|phrase|code)|contraseña|mot de passe|senha|пароль|密码|パスワード/
const KEY = /secret|token|key|bearer|密钥/
/** What is written in place of a secret, or is code. */
const STAND_IN =
  /^(?:[$<{[(]|0x|\w+:\/\/|[\w.]+[([]|(?:pass|password|secret|string|required|optional)$)|your|xxxx|\*\*\*|\.\.\./i

const joined = (label: RegExp, between: RegExp, value: RegExp): RegExp =>
  new RegExp(`(?:${label.source})${between.source}(${value.source})`, 'gi')

/** "password: …", "the key for staging is …" and "--token …". */
const labelled = (label: RegExp, value: RegExp): RegExp =>
  joined(
    label,
    /(?:(?: (?:for|to|of) [^:=]{1,40}?)?["'*`]{0,3}(?: {0,3}[:=]| is|是))?[ *"'`]{0,5}(?<=[ *"'`:=是])/,
    value,
  )

/** A pattern's group, if it has one, is the supposed secret. Every repeat is bounded, so a text costs no more than its length. */
const SIGNS = [
  // By its issuer's prefix.
  /\b(?:[sr]k|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|xai|hf|gsk|npm|pplx|tvly|fc|shpat|dop)[-_](?=[\w-]{0,60}[a-zA-Z\d]{16})([\w-]{20,80})/g,
  /BEGIN [A-Z ]{0,20}PRIVATE KEY|A[KS]IA[\dA-Z]{16}|AIza[\w-]{35}|eyJ[\w-]{10,200}\.eyJ|\d{8}:AA[\w-]{33}|slack\.com\/services\/T\w{8}|\/api\/webhooks\/\d{9}/g,
  // By its randomness. Within an address, such a text is more often a document's id.
  /(?<![\w/.+%-])[\w.-]{0,20}?(?=(?:[a-zA-Z]{0,20}\d{1,9}[a-zA-Z]){3})(?=\w{0,40}[a-z])(?=\w{0,40}[A-Z])([a-zA-Z\d]{28})/g,
  // By its place after a user's name.
  /:\/\/[^\s/:@]{0,100}:([^\s/@]{3,100})@/g,
  /curl .{0,80}-u [^\s:]{1,100}:(\S{4,100})/g,
  // By its label, if it is no plain word.
  labelled(PASSWORD, /(?=[^\s[\]]{0,60}(?:\d|[!@#%^&*]\w))[^\s"'`]{6,60}/),
  labelled(KEY, /(?=[\w+/-]{0,60}\d)(?=\d{0,60}[a-z])(?=[\w+/-]{0,60}[a-z\d]{10})[\w+/-]{12,60}/),
  // Quotes, an equals sign or the end of the line give away a password that is one.
  joined(PASSWORD, /["'*]{0,2}(?:=["']?| ?[:=][* ]{0,3}(?:["'`]|(?=\w{6,60}$))| is ["“])/, /[^\s"'`]{6,60}/),
]

const holdsSecret = (line: string): boolean =>
  SIGNS.some((sign) => [...line.matchAll(sign)].some((found) => !STAND_IN.test(found.at(-1) ?? '')))

/** Where `value` holds text that looks like a key or a password. */
export function findSecrets(value: unknown, path: Path = []): string[] {
  if (typeof value === 'string') {
    const lines = path.at(-1)?.key === 'picture' ? [] : value.split('\n')
    return lines.flatMap((line, at) =>
      holdsSecret(line.normalize('NFKC').trim())
        ? `${placeOf(path)}, line ${at + 1}, looks like a key or password.`
        : [],
    )
  }
  return Object.entries(value ?? {}).flatMap(([key, inner]) =>
    findSecrets(inner, [...path, { key: Array.isArray(value) ? Number(key) : key, value: inner }]),
  )
}
