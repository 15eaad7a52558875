/** The hosts that a well-known variable is meant for, and how its values begin, for clients that check. */
const SERVICES: [names: string, hosts: string, prefix?: string][] = [
  ["ANTHROPIC_API_KEY", "api.anthropic.com", "sk-ant-api03-"],
  ["ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN", "api.anthropic.com", "sk-ant-oat01-"],
  ["OPENAI_API_KEY CODEX_API_KEY", "api.openai.com", "sk-"],
  ["GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY", "generativelanguage.googleapis.com", "AIza"],
  ["GOOGLE_API_KEY", "generativelanguage.googleapis.com aiplatform.googleapis.com", "AIza"],
  ["DASHSCOPE_API_KEY", "dashscope.aliyuncs.com dashscope-intl.aliyuncs.com", "sk-"],
  ["OPENROUTER_API_KEY", "openrouter.ai", "sk-or-v1-"],
  ["DEEPSEEK_API_KEY", "api.deepseek.com", "sk-"],
  ["MISTRAL_API_KEY", "api.mistral.ai"],
  ["GROQ_API_KEY", "api.groq.com", "gsk_"],
  ["XAI_API_KEY", "api.x.ai", "xai-"],
  ["CEREBRAS_API_KEY", "api.cerebras.ai", "csk-"],
  ["TOGETHER_API_KEY", "api.together.xyz"],
  ["CLINE_API_KEY", "api.cline.bot"],
  ["GH_TOKEN GITHUB_TOKEN", "github.com api.github.com uploads.github.com raw.githubusercontent.com", "ghp_"],
  ["GITLAB_TOKEN", "gitlab.com", "glpat-"],
  ["NPM_TOKEN NODE_AUTH_TOKEN", "registry.npmjs.org", "npm_"],
  ["CARGO_REGISTRY_TOKEN", "crates.io", "cio"],
  ["PYPI_TOKEN UV_PUBLISH_TOKEN TWINE_PASSWORD", "upload.pypi.org", "pypi-"],
  ["HF_TOKEN", "huggingface.co router.huggingface.co", "hf_"],
];

export function knownSecret(name: string): { hosts: string[]; prefix: string } | undefined {
  const service = SERVICES.find(([names]) => names.split(" ").includes(name));
  return service && { hosts: service[1].split(" "), prefix: service[2] ?? "" };
}
