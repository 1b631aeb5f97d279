import { type Path, placeOf } from '../checks'

/** Every repeat is bounded or follows a fixed prefix, so that a long text costs no more than its length. */
const SIGNS: [what: string, pattern: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  [
    'a key',
    /\b((sk|[sr]k_live|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|xai|hf|gsk|npm|pplx)[-_](?=[\w-]{0,60}[\dA-Z])[\w-]{20}|A[KS]IA[\dA-Z]{16}|AIza[\w-]{35}|eyJ[\w-]{10,200}\.eyJ|\d{8,10}:AA[\w-]{33}|Bearer (?=\S{0,60}\d)[\w.~+/-]{20})|hooks\.slack\.com\/services\/T|discord\.com\/api\/webhooks\/\d/,
  ],
  ['a password in an address', /:\/\/[^\s/:@]{0,100}:[^\s/@$<{][^\s/@]{2,100}@/],
  [
    'a password or key',
    /(pass(word|wd|phrase)|secret|token|(api|access|secret|private)[ _-]?key)["'*`]{0,3}( {0,3}[:=]| is)[ *]{0,5}["'`]?(?![$<{[(]|https?:)(?=[^\s"'`]{0,60}[\d!@#%^&])[^\s"'`]{6}/i,
  ],
  // A setting's value needs no digit to give it away.
  ['a password or key', /(PASSWORD|SECRET|TOKEN|API_KEY|password)=["']?[a-zA-Z][^\s"']{5}/],
]

/** Where `value` holds text that looks like a key or a password. */
export function findSecrets(value: unknown, path: Path = []): string[] {
  if (typeof value === 'string') {
    const lines = path.at(-1)?.key === 'picture' ? [] : value.split('\n')
    return lines.flatMap((line, at) => {
      const plain = line.normalize('NFKC')
      const [what] = SIGNS.find(([, pattern]) => pattern.test(plain)) ?? []
      return what ? `${placeOf(path)}, line ${at + 1}, looks like ${what}.` : []
    })
  }
  return Object.entries(value ?? {}).flatMap(([key, inner]) =>
    findSecrets(inner, [...path, { key: Array.isArray(value) ? Number(key) : key, value: inner }]),
  )
}
