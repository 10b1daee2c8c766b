-- Turns on code lenses and inlay hints, which Neovim leaves off. They carry the tiers and the loops' verdicts.
local M = {}

---Neovim 0.11 asks for lenses only when told to.
---@param buffer integer
local function keep_lenses_fresh(buffer)
  local function refresh()
    if require("typeshade.server").client(buffer) then
      vim.lsp.codelens.refresh({ bufnr = buffer }) ---@diagnostic disable-line: deprecated
    end
  end
  vim.api.nvim_create_autocmd({ "BufEnter", "TextChanged", "InsertLeave", "CursorHold" }, {
    group = vim.api.nvim_create_augroup("typeshade.lenses." .. buffer, {}),
    buffer = buffer,
    callback = refresh,
  })
  vim.schedule(refresh)
end

---@param buffer integer
function M.enable(buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    keep_lenses_fresh(buffer)
  end
end

return M
