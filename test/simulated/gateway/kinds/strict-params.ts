import { type Methods, RpcError } from '../wire'

/** The keys that each method takes besides `profile`. From upstream's `tui_gateway/contracts/`. */
const KEYS: Record<string, string> = {
  'session.create': `cols source cwd messages parent_session_id title model provider reasoning_effort fast
    close_on_disconnect hidden room_plumbing follow_profile_config`,
  'session.resume': 'session_id cols source lazy defer_history omit_messages eager_build close_on_disconnect',
  'session.list': 'title limit include_hidden',
  'session.active_list': 'current_session_id',
  'session.title': 'session_id title',
  'session.history': 'session_id',
  'session.events.since': 'session_id last_seen',
  'session.close': 'session_id',
  'session.delete': 'session_id',
  'session.usage': 'session_id',
  'session.compress': 'session_id focus_topic',
  'session.interrupt': 'session_id expected_hosted_task_id',
  'session.steer': 'session_id text',
  'session.set_hidden': 'session_id hidden',
  'prompt.submit': 'session_id text queued display_kind interrupted surface voice_context',
  'approval.respond': 'session_id request_id choice all',
  'approval.pending': 'session_id',
  'approval.received': 'session_id request_id',
  'clarify.lock': 'request_id question_id answer',
  'request.answer': 'id result',
  'image.attach_bytes': 'session_id content_base64 data filename ext',
  'image.attach': 'session_id path',
  'image.detach': 'session_id path',
  'file.attach': 'session_id data_url name path',
  'pdf.attach': 'session_id content_base64 filename path first_page last_page',
  'profiles.list': 'include_sessions',
  'profiles.create':
    'name description clone_from clone_all no_skills soul model provider share_auth mirror_credentials',
  'profiles.describe': 'name',
  'profiles.configure': `name ui_meta ui_meta_expected_revisions soul description model provider
    confirm_expensive_model disabled_skills enabled_toolsets enabled_mcp_servers`,
  'profiles.set_asset': 'name asset data clear',
  'profiles.get_asset': 'name asset',
  'cron.manage': 'action name include_disabled schedule prompt repeat continuity deliver',
  'cli.exec': 'argv timeout',
  'shell.exec': 'command',
  'model.options': 'session_id explicit_only include_unconfigured refresh',
  'image.generate': 'prompt aspect_ratio probe max_bytes',
  'config.get': 'key cwd session_id',
  'mcp.servers.list': '',
  'pet.gallery': 'localOnly',
  'pet.thumb': 'slug url',
}

export const keysOutside = (params: object, allowed: string) =>
  Object.keys(params).filter((key) => !allowed.split(/\s+/).includes(key))

/** A method whose contract is not in the table is left unchecked. */
export function refusingUnknownKeys(methods: Methods): Methods {
  const checked = { ...methods }
  for (const [name, keys] of Object.entries(KEYS)) {
    checked[name] = (params, caller) => {
      const [extra] = keysOutside(params, name === 'image.generate' ? keys : `${keys} profile`)
      if (extra) throw new RpcError(4000, `invalid params for ${name}: ${extra}: Extra inputs are not permitted`)
      return methods[name]!(params, caller)
    }
  }
  return checked
}
