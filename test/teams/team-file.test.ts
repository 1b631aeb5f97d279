import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import codeReview from '../../assets/teams/code-review.team.json'
import research from '../../assets/teams/research.team.json'
import writing from '../../assets/teams/writing.team.json'
import { findSecrets } from '../../src/teams/files/secrets'
import { checkTeam } from '../../src/teams/files/team'
import { parseTeam, readTeamFile, writeTeam } from '../../src/teams/files/team-file'

const SAMPLE = readFileSync('test/formats/team-1.json', 'utf8')
const edited = (edit: (team: any) => unknown) => {
  const team = JSON.parse(SAMPLE)
  edit(team)
  return JSON.stringify(team)
}

it.each([research, writing, codeReview])('$name is a team file that can be exported again', (starter) => {
  const team = checkTeam(starter)
  expect(parseTeam(writeTeam(team))).toEqual(team)
})

describe('a broken file names its fault', () => {
  it.each<[string, (team: any) => unknown]>([
    ['bots › no. 2 › name is missing.', (team) => delete team.bots[1].name],
    ['bots › Zoë › soul must be text, or a list of lines.', (team) => (team.bots[0].soul = 7)],
    ['stages › Choose › signoff is not a field', (team) => (team.rooms[0].workflows[0].stages[1].signoff = true)],
    ['Ideas › bots must be a list of 1 to 5', (team) => (team.rooms[0].workflows[0].stages[0].bots = [])],
    [
      'The stage Ideas names “eve”, which is not a member',
      (team) => (team.rooms[0].workflows[0].stages[0].bots = ['eve']),
    ],
    ['The room Kitchen names “eve”', (team) => team.rooms[0].members.push('eve')],
    ['has “zoe” twice', (team) => (team.bots[1].id = 'zoe')],
    ['A routine of Zoë names “attic”', (team) => (team.bots[0].routines[0].room = 'attic')],
    ['Market › schedule is not a schedule', (team) => (team.bots[0].routines[0].schedule = 'now and then')],
    ['toolsets › --all is not a name', (team) => (team.bots[0].toolsets['--all'] = true)],
    ['picture must be a picture as a data URL', (team) => (team.bots[0].picture = 'https://example.com/a.png')],
    ['picture must be an emoji or a data URL', (team) => (team.rooms[0].picture = '//example.com/a.png')],
    ['bots must be a list of 1 to 100', (team) => (team.bots = Array(101).fill(team.bots[1]))],
    ['saved by a newer Muster', (team) => Object.assign(team, { format: 2, more: 1 })],
    ['not a team file', (team) => delete team.muster],
  ])('%s', (fault, edit) => expect(() => parseTeam(edited(edit))).toThrow(fault))

  it('when it is cut short, or not Unicode', () => {
    expect(() => parseTeam(SAMPLE.slice(0, 200))).toThrow('not valid JSON')
    expect(() => parseTeam(Buffer.from(SAMPLE, 'latin1').toString())).toThrow('Save it as UTF-8')
  })

  it('when it is over 10 MB, without being read', async () => {
    await expect(readTeamFile({ size: 10 * 1024 * 1024 + 1 } as Blob)).rejects.toThrow('10 MB at most')
  })

  it('whatever is put wherever in it', () => {
    const paths = (value: any, path: string[] = []): string[][] => [
      path,
      ...(typeof value === 'object' ? Object.keys(value).flatMap((key) => paths(value[key], [...path, key])) : []),
    ]
    const places = fc.constantFrom(...paths(JSON.parse(SAMPLE)).slice(1))
    const replaced = fc
      .tuple(places, fc.option(fc.jsonValue(), { nil: undefined }))
      .map(([path, value]) =>
        edited((team) => (path.slice(0, -1).reduce((node, key) => node[key], team)[path.at(-1)!] = value)),
      )
    const spliced = fc
      .tuple(fc.nat(SAMPLE.length), fc.nat(20), fc.string({ unit: 'binary' }))
      .map(([at, cut, text]) => SAMPLE.slice(0, at) + text + SAMPLE.slice(at + cut))
    const outcomes = new Set()
    const property = fc.property(fc.oneof(replaced, spliced), (text) => {
      let team: ReturnType<typeof parseTeam>
      try {
        team = parseTeam(text)
      } catch (error: any) {
        outcomes.add('refused')
        expect(['Error', 'NewerFormatError']).toContain(error.constructor.name)
        if (!error.message.includes('JSON')) expect(error.message).not.toMatch(/undefined|\[object/)
        return
      }
      outcomes.add('read')
      expect(parseTeam(writeTeam(team))).toEqual(team)
    })
    fc.assert(property, { seed: 8, numRuns: 3000 })
    expect(outcomes.size).toBe(2)
  })
})

it('takes an id for the same however its accent is saved', () => {
  const text = SAMPLE.replaceAll('"zoe"', '"zoë"').replace('"zoë"', '"zoë"'.normalize('NFD'))
  expect(parseTeam(text).bots[0]!.id).toBe('zoë')
})

it('keeps any text whole', () => {
  const texts = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\n', '\r\n', '\ufffd', '\0')))
  const property = fc.property(texts, (parts) => {
    const team = parseTeam(SAMPLE)
    team.bots[0]!.soul = parts.join('')
    expect(parseTeam(writeTeam(team))).toEqual(team)
  })
  fc.assert(property, { seed: 8 })
})

describe('secrets', () => {
  const filler = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'
  it.each([
    `sk-proj-${filler}`,
    `use ghp_${filler} for it`,
    `xoxb-1234-${filler}`,
    `AKIA${'A1'.repeat(8)}`,
    `密钥是sk-${filler}`,
    `Authorization: Bearer ${filler}`,
    `123456789:AA${filler}`,
    `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----`,
    'postgres://app:hunter2@db/orders',
    'The password is hunter22.',
    '**Password:** Tr0ub4dor',
    'password： hunter22',
    '"api_key": "9f8e7d6c5b4a"',
    'DB_PASSWORD=correcthorse',
    `sk-ant-api03-${filler}`,
    `sk-or-v1-${'9f8e7d6c'.repeat(8)}`,
    `tvly-dev-${filler}`,
    `fc-${'9f8e7d6c'.repeat(4)}`,
    `ntn_${filler}`,
    `r8_${filler}`,
    `SG.${filler}`,
    `For Mistral, use ${filler}.`,
    `aws_secret_access_key = wJalr/${filler}`,
    `The API key for the weather service is ${'9f8e7d6c'.repeat(4)}`,
    `https://api.example.com/v1?apikey=${'9f8e7d6c'.repeat(4)}`,
    `x-api-key: ${'9f8e7d6c'.repeat(4)}`,
    'The password for the staging server is Winter2026',
    'Log in as admin with password hunter22',
    'mysql --password=s3cr3t!x',
    'curl -s -u ada:swordfish https://example.com',
    'Password: swordfish',
    'The wifi password is "correcthorse".',
    'The password is p@ssword',
    'Passwort: Sommer2026',
    '密码是abc12345',
    'password: $PASSWORD1, or else password: hunter22',
  ])('refuses %s, saying where and not what', (secret) => {
    const team = parseTeam(SAMPLE)
    team.rooms[0]!.workflows![0]!.stages[1]!.instruction = `First line\n${secret}`
    expect(() => writeTeam(team)).toThrow(
      'rooms › Kitchen › workflows › Menu › stages › Choose › instruction, line 2, looks like',
    )
    expect(findSecrets(team).join()).not.toContain(secret)
  })

  it('finds a password in a text with Windows line ends', () => {
    expect(findSecrets({ soul: 'Log in.\r\nPassword: swordfish\r\n' })).toEqual([
      'soul, line 2, looks like a key or password.',
    ])
  })

  it.each([
    'Never ask for a password.',
    'The secret is patience.',
    'API key: ask the user',
    'token: $GITHUB_TOKEN2',
    'password=<yours>',
    'max_tokens: 100000',
    'The secret is practice!',
    'The secret is 10,000 hours of work.',
    'A token is 3/4-ish of a word. Max token: 128000.',
    'The key is consistency, and the keyword is 2027-planning.',
    'If the password is incorrect, say so. The password is required!',
    'A password is 12 characters long at least.',
    'Use a password manager such as 1Password.',
    'Password: required',
    'Open http://localhost:PORT and install [1Password CLI](https://example.com/v2).',
    'export OPENAI_API_KEY="sk-..."',
    'SLACK_APP_TOKEN=xapp-your-app-token-here',
    'MATRIX_PASSWORD=your-password',
    'postgres://user:pass@db:5432/app',
    'token = model.to_str_tokens(tokens[0, pos:pos+1])[0]',
    `Read https://docs.google.com/document/d/${filler}/edit first.`,
    `Start from commit ${'9f8e7d6c'.repeat(5)}, ticket 123e4567-e89b-12d3-a456-426614174000.`,
    'Load Meta-Llama-3.1-70B-Instruct-Q4_K_M with AutoModelForSeq2SeqLMWithValueHead.',
    'See https://example.com:8080/a@b and mail me@example.com',
    'Use the sk-learn-compatible-estimators skill, and risk-assessment-for-2027-planning.',
  ])('lets %s through', (text) => expect(findSecrets({ text })).toEqual([]))
})
