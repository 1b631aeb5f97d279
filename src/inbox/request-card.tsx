import type { Answer, UserRequest } from '../gateway/turn/types'

interface RequestCardProps {
  /** The title of the bot that asks. */
  who: string
  request: UserRequest
  answer(answer: Answer): Promise<void>
}

/** An approval, question, password or secret that a bot waits for. */
export function RequestCard({ who, request }: RequestCardProps) {
  return <div>{`${who}: ${request.kind}`}</div>
}
