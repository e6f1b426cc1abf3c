import campaigns.models.campaign
import django.db.models.deletion
import django.utils.timezone
import resolution.models.table_rules
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
        ('sheets', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Resolution',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('state', models.CharField(choices=[('prepared', 'Prepared'), ('open', 'Open'), ('settled', 'Settled'), ('dropped', 'Dropped'), ('discarded', 'Discarded')], default='open', max_length=10)),
                ('intentions', models.TextField(blank=True)),
                ('stakes', models.TextField(blank=True)),
                ('focus', models.CharField(blank=True, max_length=300)),
                ('zoom', models.CharField(blank=True, choices=[('action', 'Action'), ('sequence', 'Sequence'), ('script', 'Script')], max_length=10)),
                ('left_outcome', models.CharField(blank=True, max_length=200)),
                ('right_outcome', models.CharField(blank=True, max_length=200)),
                ('frame_factors', models.TextField(blank=True)),
                ('chaos_risk', models.BooleanField(default=False)),
                ('illumination_possible', models.BooleanField(default=False)),
                ('round', models.PositiveSmallIntegerField(default=1)),
                ('ready', models.JSONField(blank=True, default=list)),
                ('left_form', models.CharField(blank=True, choices=[('yes_and', 'Yes, and'), ('yes', 'Yes'), ('yes_but', 'Yes, but'), ('as_is', 'As is'), ('no_but', 'No, but'), ('no', 'No'), ('no_and', 'No, and')], max_length=10)),
                ('right_form', models.CharField(blank=True, choices=[('yes_and', 'Yes, and'), ('yes', 'Yes'), ('yes_but', 'Yes, but'), ('as_is', 'As is'), ('no_but', 'No, but'), ('no', 'No'), ('no_and', 'No, and')], max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('settled_at', models.DateTimeField(blank=True, null=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('session', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.playsession')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Contribution',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('side', models.PositiveSmallIntegerField()),
                ('obstacle', models.BooleanField(default=False)),
                ('character', models.CharField(blank=True, max_length=10)),
                ('name', models.CharField(blank=True, max_length=120)),
                ('intention', models.CharField(blank=True, max_length=500)),
                ('override', models.JSONField(blank=True, default=dict)),
                ('unnamed_dice', models.PositiveSmallIntegerField(default=0)),
                ('fate_dice', models.PositiveSmallIntegerField(default=0)),
                ('source', models.CharField(default='server', max_length=10)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('resolution', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='contributions', to='resolution.resolution')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Consequence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('place', models.CharField(choices=[('sheet', 'Sheet'), ('scene', 'Scene'), ('world', 'World')], max_length=10)),
                ('character', models.CharField(blank=True, max_length=10)),
                ('name', models.CharField(blank=True, max_length=120)),
                ('audience', models.TextField()),
                ('change', models.CharField(choices=[('add', 'Add a truth'), ('transform', 'Transform a truth'), ('remove', 'Remove a truth'), ('illuminate', 'Illuminate')], max_length=10)),
                ('chapter', models.CharField(blank=True, max_length=120)),
                ('truth', models.CharField(blank=True, max_length=16)),
                ('was', models.CharField(blank=True, max_length=500)),
                ('wording', models.CharField(blank=True, max_length=500)),
                ('trace', models.CharField(blank=True, max_length=20)),
                ('state', models.CharField(choices=[('proposed', 'Proposed'), ('written', 'Written'), ('declined', 'Declined')], max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
                ('version', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='sheets.sheetversion')),
                ('resolution', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consequences', to='resolution.resolution')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Bet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('wording', models.CharField(blank=True, max_length=500)),
                ('character', models.CharField(blank=True, max_length=10)),
                ('truth', models.CharField(blank=True, max_length=16)),
                ('sheet', models.CharField(blank=True, max_length=10)),
                ('round', models.PositiveSmallIntegerField(default=1)),
                ('determination', models.BooleanField(default=False)),
                ('set_aside', models.BooleanField(default=False)),
                ('embodied', models.BooleanField(default=False)),
                ('mattered', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.seat')),
                ('contribution', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='bets', to='resolution.contribution')),
                ('resolution', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bets', to='resolution.resolution')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Roll',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('round', models.PositiveSmallIntegerField()),
                ('state', models.JSONField()),
                ('bets', models.JSONField(blank=True, default=dict)),
                ('typists', models.JSONField(blank=True, default=dict)),
                ('left_fate', models.PositiveSmallIntegerField(default=0)),
                ('right_fate', models.PositiveSmallIntegerField(default=0)),
                ('gauge_change', models.SmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('revision', models.PositiveBigIntegerField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('resolution', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rolls', to='resolution.resolution')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Scene',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('title', models.CharField(max_length=120)),
                ('former_titles', models.JSONField(blank=True, default=list)),
                ('description', models.TextField(blank=True)),
                ('state', models.CharField(choices=[('prepared', 'Prepared'), ('live', 'Live'), ('closed', 'Closed')], default='prepared', max_length=10)),
                ('audience', models.TextField(default='@table')),
                ('moon', models.CharField(blank=True, choices=[('', 'Another phase'), ('full', 'Full Moon'), ('dark', 'Dying or Black Moon'), ('glowline', 'Inside the Glowline')], max_length=10)),
                ('place_prism', models.CharField(blank=True, max_length=20)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('opened_at', models.DateTimeField(blank=True, null=True)),
                ('position', models.PositiveIntegerField(default=0)),
                ('archived', models.BooleanField(default=False)),
                ('for_next_session', models.BooleanField(default=False)),
                ('notes', models.TextField(blank=True)),
                ('forces', models.TextField(blank=True)),
                ('pressures', models.TextField(blank=True)),
                ('if_nobody_acts', models.TextField(blank=True)),
                ('promises', models.TextField(blank=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('image', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.image')),
                ('session', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.playsession')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='resolution',
            name='scene',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='resolutions', to='resolution.scene'),
        ),
        migrations.CreateModel(
            name='Handout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('title', models.CharField(max_length=120)),
                ('text', models.TextField(blank=True)),
                ('hidden', models.BooleanField(default=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('image', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaigns.image')),
                ('scene', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='handouts', to='resolution.scene')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='CastMember',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('character', models.CharField(max_length=10)),
                ('hidden', models.BooleanField(default=True)),
                ('showed_sheet', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('scene', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cast', to='resolution.scene')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SceneTruth',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('wording', models.CharField(max_length=500)),
                ('former_wordings', models.JSONField(blank=True, default=list)),
                ('frame_factor', models.BooleanField(default=False)),
                ('hidden', models.BooleanField(default=False)),
                ('resolution', models.CharField(blank=True, max_length=10)),
                ('removed', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('scene', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='truths', to='resolution.scene')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='TableRules',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('worldviews', models.JSONField(blank=True, default=resolution.models.table_rules.every_worldview)),
                ('influences', models.BooleanField(default=True)),
                ('ties', models.CharField(choices=[('escalate', 'Status quo, or escalation'), ('status_quo', 'Always Status quo'), ('left', 'The left outcome wins'), ('right', 'The right outcome wins')], default='escalate', max_length=10)),
                ('dominance', models.BooleanField(default=True)),
                ('embodied_bets', models.BooleanField(default=False)),
                ('reveal_at_once', models.BooleanField(default=False)),
                ('real_dice', models.BooleanField(default=True)),
                ('players_see_odds', models.BooleanField(default=False)),
                ('gm_writes_directly', models.BooleanField(default=False)),
                ('fate_gauge', models.BooleanField(default=False)),
                ('gauge', models.IntegerField(default=0)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('address', models.CharField(max_length=500)),
                ('language', models.CharField(max_length=10)),
                ('results', models.BooleanField(default=True)),
                ('scenes', models.BooleanField(default=True)),
                ('waits', models.BooleanField(default=True)),
                ('trouble', models.CharField(blank=True, choices=[('unreachable', 'Discord cannot be reached. Messages are kept and retried.'), ('refused', 'Discord refused the last message.'), ('gone', 'This address no longer works. Nothing is sent until you give another.')], max_length=12)),
                ('awaited', models.JSONField(blank=True, default=list)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Dispatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=40)),
                ('params', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('webhook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='resolution.webhook')),
            ],
        ),
        migrations.CreateModel(
            name='OwnPrism',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(default=campaigns.models.campaign.new_uid, max_length=10)),
                ('name', models.CharField(max_length=60)),
                ('parts', models.JSONField()),
                ('removed', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_ownprism_uid')],
            },
        ),
        migrations.AddIndex(
            model_name='contribution',
            index=models.Index(fields=['campaign', 'id'], name='contribution_order'),
        ),
        migrations.AddConstraint(
            model_name='contribution',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_contribution_uid'),
        ),
        migrations.AddIndex(
            model_name='consequence',
            index=models.Index(fields=['campaign', 'state'], name='consequence_state'),
        ),
        migrations.AddConstraint(
            model_name='consequence',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_consequence_uid'),
        ),
        migrations.AddIndex(
            model_name='bet',
            index=models.Index(fields=['campaign', 'sheet', 'truth'], name='bet_truth'),
        ),
        migrations.AddIndex(
            model_name='bet',
            index=models.Index(fields=['campaign', 'id'], name='bet_order'),
        ),
        migrations.AddConstraint(
            model_name='bet',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_bet_uid'),
        ),
        migrations.AddConstraint(
            model_name='roll',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_roll_uid'),
        ),
        migrations.AddIndex(
            model_name='scene',
            index=models.Index(fields=['campaign', 'state', 'opened_at'], name='scene_state'),
        ),
        migrations.AddIndex(
            model_name='scene',
            index=models.Index(fields=['campaign', 'state', 'position'], name='scene_position'),
        ),
        migrations.AddIndex(
            model_name='scene',
            index=models.Index(condition=models.Q(('archived', True)), fields=['campaign', 'id'], name='scene_archive'),
        ),
        migrations.AddConstraint(
            model_name='scene',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_scene_uid'),
        ),
        migrations.AddIndex(
            model_name='resolution',
            index=models.Index(fields=['campaign', 'state'], name='resolution_state'),
        ),
        migrations.AddConstraint(
            model_name='resolution',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_resolution_uid'),
        ),
        migrations.AddConstraint(
            model_name='handout',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_handout_uid'),
        ),
        migrations.AddConstraint(
            model_name='castmember',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_castmember_uid'),
        ),
        migrations.AddIndex(
            model_name='scenetruth',
            index=models.Index(fields=['campaign', 'scene'], name='truth_home'),
        ),
        migrations.AddConstraint(
            model_name='scenetruth',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='resolution_scenetruth_uid'),
        ),
    ]
