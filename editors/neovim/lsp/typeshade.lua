---@type vim.lsp.Config
return {
  cmd = { "typeshade", "lsp" },
  filetypes = { "typeshade" },
  -- The repository comes first, so that references and rename reach all of its packages.
  root_markers = { ".git", "package.json", "typeshade.toml" },

  -- A definition in node_modules, or in a built-in module, needs no server of its own.
  reuse_client = function(client, config)
    if client.name ~= config.name or client:is_stopped() then
      return false
    end
    return not config.root_dir or (client.root_dir ~= nil and vim.fs.relpath(client.root_dir, config.root_dir) ~= nil)
  end,

  before_init = function(params)
    local experimental = (params.capabilities.experimental or {}) --[[@as table]]
    params.capabilities.experimental = vim.tbl_extend("keep", experimental, {
      debugCommand = require("typeshade.debugger").dap() ~= nil,
    })
    -- Neovim 0.11 does not pull a file's diagnostics again when an import changes, so the server has to push them.
    if not vim.lsp.handlers["workspace/diagnostic/refresh"] then
      params.capabilities.textDocument.diagnostic = nil
    end
  end,

  commands = {
    ["typeshade.debug"] = function(command, context)
      local argument = command.arguments[1] --[[@as { export: string }]]
      require("typeshade.debugger").start(context.bufnr, argument.export)
    end,
    ["typeshade.render"] = function(command, context)
      local argument = command.arguments[1] --[[@as { export: string }]]
      require("typeshade.preview").open(context.bufnr, argument.export)
    end,
    ["typeshade.showCode"] = function(command, context)
      local argument = command.arguments[1] --[[@as { target: typeshade.Target }]]
      require("typeshade.code_view").open(context.bufnr, argument.target)
    end,
    ["typeshade.showTiers"] = function(command, context)
      local argument = command.arguments[1] --[[@as { export: string? }]]
      require("typeshade.tiers").show(context.bufnr, argument.export)
    end,
  },
}
