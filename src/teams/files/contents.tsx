import type { ComponentChildren } from 'preact'
import { Face } from '../../avatars/face'
import { defaultLook } from '../../avatars/look'
import { listOf, plural } from '../../core/text'
import { SWITCHED } from '../../gateway/setup'
import { STYLE_WORDS } from '../../rooms/wording'
import { parseSchedule } from '../../routines/schedule'
import { describeSchedule } from '../../routines/words'
import { Icon } from '../../ui/icon'
import { type ImportPlan, switchesFor } from './import'
import type { Team } from './team'

interface PartProps {
  mark: ComponentChildren
  title: string
  about: string
  /** Shown when it is opened, as plain text. */
  lines: (string | false | undefined)[]
}

function Part({ mark, title, about, lines }: PartProps) {
  return (
    <details class="mu-team-part">
      <summary class="mu-row">
        {mark}
        <span class="mu-grow">
          <b>{title}</b> <span class="mu-muted">{about}</span>
        </span>
        <Icon name="chevron-down" />
      </summary>
      <div class="mu-selectable" dir="auto">
        {lines.filter(Boolean).join('\n\n')}
      </div>
    </details>
  )
}

function inWords(schedule: string): string {
  const reading = parseSchedule(schedule, new Date())
  return reading.kind === 'unclear' ? schedule : describeSchedule(reading)
}

/** Everything in a team. With `plan`, as it will be on the machine that it is coming to. */
export function Contents({ team, plan }: { team: Team; plan?: ImportPlan }) {
  const namesOf = (ids: string[]) => listOf(ids.map((id) => team.bots.find((bot) => bot.id === id)?.name ?? id))
  return (
    <div>
      {team.bots.map((bot, at) => {
        const { id, name, title, look, routines = [] } = bot
        const { profile = id, state = 'new' } = plan?.bots[at] ?? {}
        const switches = SWITCHED.flatMap((part) =>
          Object.entries(plan ? switchesFor(bot, plan.base, part) : (bot[part] ?? {})),
        )
        const [on, off] = [true, false].map((wanted) =>
          listOf(switches.flatMap(([name, is]) => (is === wanted ? name : []))),
        )
        // Whatever a file lets a bot do beyond the user's own choices shows without a click.
        const about = [title, `@${profile}`, plan && on && `switches on ${on}`, state !== 'new' && 'already created']
        return [
          <Part
            key={id}
            mark={<Face look={look ?? defaultLook(profile)} size={24} seed={profile} />}
            title={name}
            about={about.filter(Boolean).join(' · ')}
            lines={[
              bot.description,
              on && `On: ${on}`,
              off && `Off: ${off}`,
              bot.picture && 'Has a picture.',
              bot.pet && `Pet: ${bot.pet}`,
              bot.soul,
            ]}
          />,
          routines.map(({ title, schedule, prompt }, index) => (
            <Part
              key={index}
              mark={<Icon name="calendar" />}
              title={title}
              about={`Routine of ${name} · ${inWords(schedule)} · arrives paused`}
              lines={[prompt]}
            />
          )),
        ]
      })}
      {team.rooms.map(({ id, name, members, style = 'discuss', limits, purpose, notes, workflows = [] }) => [
        <Part
          key={id}
          mark={<Icon name="comment-discussion" />}
          title={name}
          about={`Room of ${namesOf(members)}`}
          lines={[
            purpose,
            notes,
            `Style: ${STYLE_WORDS[style][0]}`,
            limits &&
              `Limits: ${listOf(Object.entries(limits).flatMap(([unit, count]) => (count ? plural(count, unit.slice(0, -1)) : [])))}`,
          ]}
        />,
        workflows.map(({ name, task, stages }, index) => (
          <Part
            key={index}
            mark={<Icon name="list-ordered" />}
            title={name}
            about={`Workflow · ${stages.map((stage) => stage.name).join(' → ')}`}
            lines={[
              ...stages.map(
                ({ name, bots, signOff, instruction }) =>
                  `${name} (${namesOf(bots)}${signOff ? ', then your sign-off' : ''}): ${instruction}`,
              ),
              task && `Usual task: ${task}`,
            ]}
          />
        )),
      ])}
    </div>
  )
}
