// Sums the Vitest JSON reports named on the command line.
import { readFileSync } from 'node:fs'

const files = process.argv.slice(2).flatMap((report) => JSON.parse(readFileSync(report, 'utf8')).testResults)
const statuses = files.flatMap((file) => {
  const tests = file.assertionResults.map(({ status }) => status)
  // A file that fails to load, or whose setup fails, has no failed test of its own.
  return file.status === 'failed' && !tests.includes('failed') ? [...tests, 'failed'] : tests
})
const [passed, failed] = ['passed', 'failed'].map((wanted) => statuses.filter((status) => status === wanted).length)

console.log(`${passed} passed, ${failed} failed, ${statuses.length - passed - failed} skipped`)
