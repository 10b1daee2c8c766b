-- Prefers Tree-sitter to a syntax file, where the user has installed the language.
local M = {}

---A parser with no queries would turn the syntax file off and colour nothing.
---@param language string
---@return boolean
function M.has_treesitter(language)
  return vim.treesitter.language.add(language) == true and #vim.treesitter.query.get_files(language, "highlights") > 0
end

---@param buffer integer
---@param language string
---@return boolean started
function M.start_treesitter(buffer, language)
  return M.has_treesitter(language) and (pcall(vim.treesitter.start, buffer, language))
end

return M
