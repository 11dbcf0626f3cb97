-- The learner's one write: its lists and checkpoints, with the changes that they make.
if redis.call('GET', prefix .. 'lease') ~= plan.token then return 0 end

for _, name in ipairs(plan.names) do redis.call('HSET', prefix .. 'published', name, next_blob()) end
for _, change in ipairs(plan.changes) do
  redis.call('XADD', prefix .. 'changes', 'MAXLEN', plan.changes_kept, add('changes', 1) .. '-0', 'change', change)
end
if plan.lists_changed then add('published', 1) end
return 1
