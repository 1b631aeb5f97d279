import { isRecord } from '../../core/data'
import { messageOf } from '../../core/errors'
import { NewerFormatError } from '../../storage/format'
import { findSecrets } from './secrets'
import { checkTeam, TEAM_FORMAT, type Team } from './team'

const MAX_BYTES = 10 * 1024 * 1024
const PROSE = ['description', 'soul', 'prompt', 'purpose', 'notes', 'task', 'instruction']
/** What a decoder puts in place of bytes that are not text. */
const UNDECODED = '\ufffd'

function refuseLarge({ size }: Blob): void {
  if (size > MAX_BYTES) throw new Error('A team file can be 10 MB at most.')
}

export async function readTeamFile(file: Blob): Promise<Team> {
  refuseLarge(file)
  // Unlike `Blob.text`, this goes by the byte order mark, and so reads UTF-16 too.
  const reader = new FileReader()
  await new Promise((resolve) => {
    reader.onloadend = resolve
    reader.readAsText(file)
  })
  if (reader.error) throw reader.error
  return parseTeam(reader.result as string)
}

export function parseTeam(text: string): Team {
  if (text.includes(UNDECODED) || text.includes('\0')) throw new Error('This file is not UTF-8 text. Save it as UTF-8.')
  let data: unknown
  try {
    data = JSON.parse(text)
  } catch (error) {
    throw new Error(`This file is not valid JSON: ${messageOf(error)}`)
  }
  if (!isRecord(data) || data.muster !== 'team') throw new Error('This is not a team file: it lacks "muster": "team".')
  if (typeof data.format === 'number' && data.format > TEAM_FORMAT) throw new NewerFormatError('team file')
  return checkTeam(data)
}

/** The file's text. It refuses a team that holds a secret, or that could not be read back. */
export function writeTeam(team: Team): string {
  const secrets = findSecrets(checkTeam(team))
  if (secrets.length > 0)
    throw new Error(`Nothing was exported. Take this out first:\n${secrets.slice(0, 10).join('\n')}`)
  const inLines = (key: string, value: unknown): unknown =>
    PROSE.includes(key) && typeof value === 'string' && value.includes('\n') ? value.split('\n') : value
  const text = `${JSON.stringify(team, inLines, 2).replaceAll(UNDECODED, '\\ufffd')}\n`
  refuseLarge(new Blob([text]))
  return text
}
