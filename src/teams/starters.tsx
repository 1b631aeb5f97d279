import codeReview from '../../assets/teams/code-review.team.json'
import research from '../../assets/teams/research.team.json'
import writing from '../../assets/teams/writing.team.json'
import { Face } from '../avatars/face'
import { checkTeam } from './files/team'
import { type Models, showImport } from './files/team-dialogs'

export const STARTERS = [research, writing, codeReview]
type Starter = (typeof STARTERS)[number]

export const showStarter = (models: Models, starter: Starter): void => showImport(models, checkTeam(starter), true)

/** What a user with no bots is offered. `lacks` is why no team can be made. */
export function Starters({ models, lacks }: { models: Models; lacks?: string }) {
  return (
    <section class="mu-starters mu-stack" aria-label="Starter teams">
      <h3 class="mu-label">Or start with a team</h3>
      {lacks && <div class="mu-muted">{lacks}</div>}
      {STARTERS.map((starter) => (
        <button
          key={starter.name}
          type="button"
          class="mu-team-card"
          disabled={Boolean(lacks)}
          onClick={() => showStarter(models, starter)}
        >
          <span class="mu-row">
            <b class="mu-grow">{starter.name}</b>
            {starter.bots.map(({ id, look }) => (
              <Face key={id} look={look} size={18} seed={id} />
            ))}
          </span>
          <span class="mu-muted">{starter.description}</span>
        </button>
      ))}
    </section>
  )
}
