for _, entry in ipairs(plan) do redis.call('RPUSH', prefix .. 'labels', entry) end
add('labels', #plan)
move_offsets()
return 1
