vim.filetype.add({
  pattern = {
    [".*%.shade%.ts"] = "typeshade",
    -- With no answer, Neovim's own detection of `.ts` goes on.
    [".*%.ts"] = function(_, buffer)
      if buffer and require("typeshade.directive").starts(buffer) then
        return "typeshade"
      end
    end,
  },
})
